"""Do killed runs resume to the same report, and does a batch with misbehaving modules keep its memory flat?

python benchmarks/robustness.py [--kills 10] [--modules 200]
"""

import argparse
import json
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

MODULES = Path(__file__).parents[1] / "tests" / "modules"
CHECK = (sys.executable, "-m", "cwm", "check")

#: What `apply_action` does in place of its work, once the centre is played.
MISDEEDS = (
    "raise KeyError(7)",
    "while True: pass",
    "import ctypes; ctypes.string_at(0)",
    "[0] * 10**10",
    "import os; os._exit(0)",
    "import time; time.sleep(99)",
    "apply_action(state, action)",
    "input()",
    "open('log.txt', 'w')",
    "import os; os.fork()",
    "state['board'][0] += 3",
    "syntax error",
)


def killed_runs(folder: Path, kills: int) -> bool:
    """Kill each run after a random share of its units and a random pause, and resume it with other jobs."""
    counts = [
        "--gate-games=200",
        "--search-games=4",
        "--play-games=12",
        "--hunt-games=200",
        "--simulations=20",
    ]
    module = MODULES / "tictactoe__full_board_draw.py"
    command = [*CHECK, module, "--game=tictactoe", "--engine=python", "--proof-positions=2000", *counts]

    def report(*flags: object) -> bytes:
        (folder / "out.json").unlink(missing_ok=True)
        subprocess.run(
            [*command, "--json", folder / "out.json", *flags], stdout=subprocess.DEVNULL, check=False
        )
        return (folder / "out.json").read_bytes()

    def saved(run: Path) -> int:
        return len(list(run.glob("units/*.gz")))

    unbroken, dice, same = report(), random.Random(0), 0
    report("--resume", folder / "whole")
    units = saved(folder / "whole")
    for kill in range(kills):
        run, moment = folder / f"run{kill}", dice.randrange(units - 3)
        with subprocess.Popen([*command, "--resume", run], stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and not (run.exists() and saved(run) >= moment):
                time.sleep(0.01)
            time.sleep(dice.uniform(0, 0.1))
            process.kill()
        kept, jobs = saved(run), dice.randint(1, 3)
        equal = report("--resume", run, f"--jobs={jobs}") == unbroken
        same += equal and process.returncode < 0
        how = "killed" if process.returncode < 0 else "ENDED BEFORE THE KILL"
        print(
            f"{how} with {kept} of {units} units, resumed with {jobs} jobs: {'same' if equal else 'DIFFERENT'}"
        )
    print(f"{same} of {kills} killed runs resumed to the same bytes")
    return same == kills


def batch(folder: Path, count: int) -> bool:
    """Every third module misbehaves. Memory is that of the command and its fork server, which last the batch."""
    plain, misdeeds, expected = (MODULES / "tictactoe__plain.py").read_text(), cycle(MISDEEDS), {}
    head = "def apply_action(state, action):\n"
    for number in range(count):
        bad, path = number % 3 == 2, folder / f"module{number}.py"
        path.write_text(
            plain.replace(head, f"{head}    if action == 4:\n        {next(misdeeds)}\n") if bad else plain
        )
        expected[str(path)] = bad
    counts = ["--gate-games=50", "--search-games=2", "--play-games=2", "--hunt-games=50", "--simulations=10"]
    flags = [
        "--game=tictactoe",
        "--proof-positions=200",
        "--max-call-seconds=1",
        "--engine=python",
        "--jobs=1",
        *counts,
    ]
    command = [*CHECK, *expected, *flags, "--json", folder / "rows.json"]
    seen, memory = set(), []
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                lasting = [process, *process.children()]
                if workers := {worker.pid for child in lasting[1:] for worker in child.children()} - seen:
                    seen |= workers
                    memory.append(sum(each.memory_info().rss for each in lasting) / 2**20)
            time.sleep(0.05)
    rows = json.loads((folder / "rows.json").read_text())
    right = sum((row["verdict"] == "fail") == expected[row["module"]["name"]] for row in rows)
    kinds = Counter(row["findings"][0]["kind"] if row["findings"] else row["verdict"] for row in rows)
    early, middle, late = (memory[int(share * (len(memory) - 1))] for share in (0.1, 0.5, 1))
    print(f"{len(rows)} rows for {count} modules, {right} with the right verdict: {dict(kinds)}")
    print(
        f"resident MiB after a tenth, a half and all: {early:.0f}, {middle:.0f}, {late:.0f} ({late / early:.3f}x)"
    )
    return len(rows) == right == count and late < 1.1 * early


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=10)
    parser.add_argument("--modules", type=int, default=200)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        resumed = not arguments.kills or killed_runs(Path(scratch), arguments.kills)
        flat = not arguments.modules or batch(Path(scratch), arguments.modules)
    sys.exit(not (resumed and flat))
