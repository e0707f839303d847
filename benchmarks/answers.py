"""How long a user waits for an answer, through the command line.

    python benchmarks/answers.py [proofs] [finding] [example] [headline] [batch] [worst]

Run it on an idle machine. With no argument it runs every part, in about five minutes on two cores, and prints the rows
of a table. cwm's own code is compiled beforehand. The modules of the batch are not.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import cwm
from cwm.contract.files import cache_folder

ROOT = Path(__file__).parents[1]
MODULES, SLIPS = ROOT / "tests" / "modules", ROOT / "benchmarks" / "modules" / "slips"
#: Half the width of the interval that release 0.2 got from the paper's 2,400 games.
HEADLINE_PRECISION = 0.022


class Answer(NamedTuple):
    reports: list[cwm.Report]
    seconds: float
    #: The second at which each line came to standard error.
    remarks: list[tuple[float, str]]


def check(*arguments: object, cache: Path | None = None) -> Answer:
    with TemporaryDirectory() as folder:
        saved, start = Path(folder, "report.json"), time.monotonic()
        command = [sys.executable, "-m", "cwm", "check", *map(str, arguments), "--json", saved]
        environment = os.environ | {"CWM_CACHE": str(cache or cache_folder())}
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, env=environment, text=True, **streams) as process:
            remarks = [(time.monotonic() - start, line) for line in process.stderr]
        return Answer(cwm.read_reports(saved), time.monotonic() - start, remarks)


def repeated(*arguments: object) -> list[Answer]:
    """Three runs, after one that fills the caches."""
    return [check(*arguments) for _ in range(4)][1:]


def row(what: str, measured: str, target: str) -> None:
    print(f"| {what} | {measured} | {target} |", flush=True)


def cost_of(answer: Answer) -> str:
    play = answer.reports[0].play
    return (
        f"{answer.seconds:.0f} s, for an interval {play.high - play.low:.3f} wide from {play.games:,} games"
    )


def proofs() -> None:
    for name, module, game in (
        ("tic-tac-toe", "tictactoe__plain.py", "tictactoe"),
        ("Kuhn poker", "strings/kuhn_poker.py", "openspiel:kuhn_poker"),
    ):
        answers = repeated(MODULES / module, "--game", game)
        seconds = median(answer.seconds for answer in answers)
        row(f"a right {name}, whole command", f"{seconds:.1f} s, {answers[0].reports[0].verdict}", "3 s")


def finding() -> None:
    answers = repeated(MODULES / "trike__short_slide.py", "--game", "trike", "--checks", "gate")
    firsts = [next(at for at, line in each.remarks if line.startswith("First finding")) for each in answers]
    row("the first finding, for a fault that random games meet", f"{median(firsts):.1f} s", "3 s")


def example() -> None:
    arguments = MODULES / "extra" / "connect_four.py", "--game", "openspiel:connect_four"
    check(*arguments, "--checks", "gate")
    row("the README's example", cost_of(check(*arguments)), "30 s; 0.08")


def headline() -> None:
    flags = "--checks", "play", "--simulations", 600, "--precision", HEADLINE_PRECISION
    answer = check("army5x5a", "--game", "army5x5a_material", *flags)
    row("the paper's main experiment", cost_of(answer), f"20 s; {2 * HEADLINE_PRECISION}")


def batch() -> None:
    """A batch has one game, so this is a command for each game."""
    by_game = defaultdict(list)
    for label in json.loads((SLIPS / "slips.json").read_text())[:50]:
        by_game[label["reference"]].append(SLIPS / label["module"])
    with TemporaryDirectory() as folder:
        cache = shutil.copytree(
            cache_folder(), Path(folder, "cache"), ignore=shutil.ignore_patterns("programs")
        )
        answers = [
            check(*modules, "--game", SLIPS / game, "--checks", "gate", cache=cache)
            for game, modules in by_game.items()
        ]
    modules, seconds = sum(len(each.reports) for each in answers), sum(each.seconds for each in answers)
    row(
        f"{modules} wrong modules with `--checks gate`, in {len(answers)} batches",
        f"{seconds:.0f} s",
        "120 s",
    )


def worst() -> None:
    with TemporaryDirectory() as folder:
        text, header = (MODULES / "tictactoe__plain.py").read_text(), "def apply_action(state, action):\n"
        slow = Path(folder, "slow.py")
        slow.write_text(text.replace(header, header + "    __import__('time').sleep(0.1)\n"))
        answer = check(slow, "--game", "tictactoe")
    measured = (
        f"{answer.seconds:.0f} s, {answer.reports[0].verdict}; progress after {answer.remarks[0][0]:.1f} s"
    )
    row("a default check of a module that takes 0.1 s a move", measured, "60 s; 2 s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (proofs, finding, example, headline, batch, worst)}
    check("tictactoe", "--checks", "gate")
    for name in sys.argv[1:] or parts:
        parts[name]()
