"""Speed and memory, as ratios against peers in the same run.

    python benchmarks/speed.py [planner] [checks] [defaults] [FOLDER or FILE ...]

Run it on an idle machine. With no argument it runs all three parts, in about ten minutes. Given rule modules or
environments, it races each against textbook UCT, in CPython and also in PyPy where `pypy3` is installed.
"""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial, reduce
from itertools import dropwhile
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, Literal
from unittest.mock import patch

import numpy as np
import psutil
import pyspiel
import textbook

import cwm
from cwm.contract.cursor import Cursor
from cwm.contract.engine import engine_of
from cwm.contract.facts import facts_of
from cwm.contract.rules import CHANCE
from cwm.dialects.common.environments import EnvironmentRules
from cwm.dialects.common.wrappers import Wrapper
from cwm.planners import MCTS

MODULES = Path(__file__).parents[1] / "tests" / "modules"
CORRECT = [label for label in json.loads((MODULES / "labels.json").read_text()) if label["correct"]]
SIMULATIONS = 600
#: The seconds to load a module, at first and once its machine code is kept. Then our simulations a second over
#: textbook UCT's in CPython and in PyPy, and with `--engine python` over CPython's.
COLUMNS = ("compile s", "again s", "x CPython", "x PyPy", "uncompiled")
Search = Callable[[int], object]


def ours(rules: Any, simulations: int = SIMULATIONS, opening: Sequence[Any] = ()) -> Search:
    """One search from a player's first move. Hidden information is left aside, as the textbook peer has none."""
    state, dice = rules.initial_state(), Random(0)
    if rules.drawn_at(state) is None:
        state = reduce(rules.apply_action, opening, state)
    while rules.current_player(state) == CHANCE:
        state = rules.apply_action(state, rules.random_action(state, dice))
    planner, roots = MCTS(simulations), [Cursor(rules, state)]
    return lambda seed: planner.best(roots, seed)


def plain_python(game: textbook.Game, simulations: int = SIMULATIONS, *, draws: bool = False) -> Search:
    choose = textbook.choose_in_open_loop if draws else textbook.choose
    return partial(choose, game, game.opening()[0], simulations)


def draws_in_moves(rules: Any) -> bool:
    for sample in facts_of(rules).samples:
        after_the_deal = dropwhile(lambda state: rules.drawn_at(state) is not None, sample.turns)
        if any(rules.drawn_at(state) is not None for state in after_the_deal):
            return True
    return False


def pypy_rate(path: Path, simulations: int) -> float | None:
    """None without PyPy, or if it cannot run the module."""
    with suppress(OSError, ValueError):
        command = ["pypy3", textbook.__file__, str(path), str(simulations)]
        return float(subprocess.run(command, capture_output=True).stdout.split(b"\n")[-2:][0])
    return None


def openspiel() -> Search:
    game = pyspiel.load_game("connect_four")
    bot = pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(1, 0), 1.41, SIMULATIONS, 1000, False, 0, False
    )
    return lambda _: bot.step(game.new_initial_state())


def race(name: str, search: Search, peer: Search, rounds: int) -> float:
    """Print and give the median ratio of interleaved rounds."""
    search(0)
    rates = [[textbook.rate(one, SIMULATIONS, 0.05) for one in (search, peer)] for _ in range(rounds)]
    ratio = median(first / second for first, second in rates)
    first, second = map(median, zip(*rates, strict=True))
    print(f"{name:<58} {first:>11,.0f} {second:>9,.0f} {ratio:>7.1f}x")
    return ratio


def load(path: Path, engine: Literal["auto", "python"] = "auto") -> Any:
    """Like the textbook, take the last rewards for the payoffs where a module leaves that open."""
    try:
        return cwm.load(path, engine, rewards="total" if "def get_rewards" in path.read_text() else None)
    except cwm.CwmError:
        return cwm.load(path, engine, rewards="total")


def peer_of(path: Path, rules: Any) -> textbook.Game:
    while isinstance(rules, Wrapper):
        rules = rules.inner
    if isinstance(rules, EnvironmentRules):
        return textbook.Environment(path, rules.owner.kind.__name__, rules.owner.interface)
    return textbook.Game(path)


def load_twice(path: Path) -> tuple[Any, list[float]]:
    """A module's rules, and the CPU seconds of each load. No machine code is kept before the first."""
    seconds = []
    with TemporaryDirectory() as folder, patch.dict(os.environ, CWM_CACHE=folder):
        for _ in range(2):
            start = sum(os.times()[:4])
            rules = load(path)
            seconds.append(sum(os.times()[:4]) - start)
    return rules, seconds


def measure(path: Path) -> tuple[str | None, list[float | None]]:
    """Why a module is not compiled, and the figures that COLUMNS names."""
    rules, seconds = load_twice(path)
    game, draws = peer_of(path, rules), draws_in_moves(rules)
    peer_with = partial(plain_python, game, draws=draws)
    count = SIMULATIONS if textbook.rate(peer_with(20), 20, 0.02) > 2000 else SIMULATIONS // 6
    searches = [ours(one, count, game.opening()[1]) for one in (rules, load(path, "python"))]
    searches[0](0)
    rounds = [[textbook.rate(one, count, 0.1) for one in (*searches, peer_with(count))] for _ in range(3)]
    fast, slow, peer = map(max, zip(*rounds, strict=True))
    pypy = None if draws or isinstance(game, textbook.Environment) else pypy_rate(path, count)
    return engine_of(rules).reason, [*seconds, fast / peer, pypy and fast / pypy, slow / peer]


def modules(paths: list[Path]) -> None:
    """A module that stays interpreted counts in the medians too."""

    def show(name: str, figures: Sequence[float | None], remark: str) -> None:
        cells = [f"{figure:10.2f}" if figure else f"{'-':>10}" for figure in figures]
        print(f"{name:<40}", *cells, remark, flush=True)

    print(f"{'':<40}", *(f"{column:>10}" for column in COLUMNS))
    cwm.load("kuhn")  # the first compilation also loads LLVM
    results = []
    for path in paths:
        try:
            results.append(measure(path))
        except Exception as error:
            show(path.name, [None] * len(COLUMNS), f"not measured: {error}")
        else:
            show(path.name, results[-1][1], results[-1][0] or "compiled")
    columns = [sorted(filter(None, column)) for column in zip(*(row for _, row in results), strict=True)]
    compiled = sum(reason is None for reason, _ in results)
    show(
        "median",
        [median(column) if column else None for column in columns],
        f"{compiled} of {len(paths)} compiled",
    )
    worst = [0.9 if name.endswith(" s") else 0.1 for name in COLUMNS]
    tenths = [
        float(np.quantile(one, share)) if one else None for one, share in zip(columns, worst, strict=True)
    ]
    show("slowest tenth", tenths, "")


def planner() -> None:
    modules([MODULES / label["file"] for label in CORRECT])
    print(f"{'simulations a second':<58} {'ours':>11} {'peer':>9}")
    for name in ("connect4__loops.py", "fresh/connect4__bitboard.py"):
        race(f"{name} against OpenSpiel", ours(cwm.load(MODULES / name)), openspiel(), 25)
    race("connect4 against OpenSpiel", ours(cwm.load("connect4")), openspiel(), 25)
    peer = plain_python(textbook.Game(MODULES / "army5x5a_material__tables.py"))
    race("army5x5a_material against textbook UCT", ours(cwm.load("army5x5a_material")), peer, 15)


def measured(module: Any, game: str, stage: str, **settings: Any) -> tuple[Any, float, float]:
    """A check's report, the seconds that one stage took, and the peak MB of the largest worker."""
    moments, sizes, done = [], [0], threading.Event()

    def watch() -> None:
        while not done.wait(0.2):
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    sizes.append(child.memory_info().rss)

    def progress(name: str, *_: int) -> None:
        if name == stage:
            moments.append(time.perf_counter())

    threading.Thread(target=watch).start()
    try:
        report = cwm.check(module, game, progress=progress, **{"checks": stage} | settings)
    finally:
        done.set()
    return report, moments[-1] - moments[0], max(sizes) / 1e6


def checks() -> None:
    headline = {
        "module": "army5x5a",
        "game": "army5x5a_material",
        "stage": "play",
        "simulations": SIMULATIONS,
    }
    _, one, _ = measured(**headline, play_games=240, jobs=1)
    _, two, small = measured(**headline, play_games=240, jobs=2)
    print(f"two jobs against one: {one / two:.2f}x")
    report, full, large = measured(**headline, play_games=2400, jobs=2)
    print(
        f"the headline: {full:.0f} s, cost {report.play.cost:.3f} [{report.play.low:.3f}, {report.play.high:.3f}]"
    )
    print(
        f"ten times the games: {full / two:.1f}x the time, and {large:.0f} MB against {small:.0f} MB a worker"
    )
    # With equal rules a searched game asks as many questions, on average, as a played one.
    for module, game in (
        ("connect4__loops.py", "connect4"),
        ("army5x5a_material__tables.py", "army5x5a_material"),
    ):
        _, searched, _ = measured(MODULES / module, game, "search", search_games=100, jobs=2)
        _, played, _ = measured(MODULES / module, game, "play", play_games=200, jobs=2)
        print(
            f"the search check against the play check, per query, on {module}: {2 * searched / played:.2f}x"
        )


def defaults() -> None:
    for label in CORRECT:
        start = time.perf_counter()
        report, _, size = measured(MODULES / label["file"], label["game"], "hunt", checks=None)
        seconds = time.perf_counter() - start
        print(
            f"{label['file']:<36} {report.engine.module:<7} {report.verdict:<7} {seconds:5.1f} s {size:4.0f} MB"
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (planner, checks, defaults)}
    given = [Path(name) for name in sys.argv[1:] if name not in parts]
    if given:
        modules([file for path in given for file in (sorted(path.glob("*.py")) if path.is_dir() else [path])])
    for name in sys.argv[1:] or parts:
        if name in parts:
            parts[name]()
