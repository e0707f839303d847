"""Speed and memory, as ratios against peers in the same run.

    python benchmarks/speed.py [planner] [checks] [defaults]

Run it on an idle machine. With no argument it runs all three parts, in about ten minutes.
"""

import json
import runpy
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median
from types import SimpleNamespace
from typing import Any

import psutil
import pyspiel
import textbook

import cwm
from cwm.contract.cursor import Cursor
from cwm.planners import MCTS

MODULES = Path(__file__).parents[1] / "tests" / "modules"
CORRECT = [label for label in json.loads((MODULES / "labels.json").read_text()) if label["correct"]]
SIMULATIONS = 600
Search = Callable[[int], object]


def ours(rules: Any) -> Search:
    """One search from the opening. Hidden information is left aside, as the textbook peer has none."""
    planner, roots = MCTS(SIMULATIONS), [Cursor(rules, rules.initial_state())]
    return lambda seed: planner.decide(rules.engine, roots, seed)


def plain_python(file: str) -> Search:
    rules = SimpleNamespace(**runpy.run_path(str(MODULES / file)))
    return lambda seed: textbook.choose(rules, rules.initial_state(), SIMULATIONS, seed)


def openspiel() -> Search:
    game = pyspiel.load_game("connect_four")
    bot = pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(1, 0), 1.41, SIMULATIONS, 1000, False, 0, False
    )
    return lambda _: bot.step(game.new_initial_state())


def rate(search: Search) -> float:
    """Simulations a second of this process's CPU time, over at least 50 ms."""
    start, moves = time.process_time(), 0
    while (spent := time.process_time() - start) < 0.05:
        search(moves)
        moves += 1
    return moves * SIMULATIONS / spent


def race(name: str, search: Search, peer: Search, rounds: int) -> float:
    """Print and give the median ratio of interleaved rounds."""
    search(0)
    rates = [(rate(search), rate(peer)) for _ in range(rounds)]
    ratio = median(first / second for first, second in rates)
    first, second = map(median, zip(*rates, strict=True))
    print(f"{name:<58} {first:>11,.0f} {second:>9,.0f} {ratio:>7.1f}x")
    return ratio


def planner() -> None:
    print(f"{'simulations a second':<58} {'ours':>11} {'peer':>9}")
    ratios, compiles = [], []
    cwm.load("kuhn")  # the first compilation also loads LLVM
    for label in CORRECT:
        start = time.process_time()
        rules = cwm.load(MODULES / label["file"])
        compiles.append(time.process_time() - start)
        name = f"{label['file']} ({rules.engine.kind}, {compiles[-1]:.2f} s)"
        ratios.append(race(name, ours(rules), plain_python(label["file"]), 3))
    print(
        f"median against textbook UCT: {median(ratios):.1f}x; loaded and compiled in {median(compiles):.2f} s"
    )
    race(
        "connect4__loops.py against OpenSpiel",
        ours(cwm.load(MODULES / "connect4__loops.py")),
        openspiel(),
        25,
    )
    race("connect4 against OpenSpiel", ours(cwm.load("connect4")), openspiel(), 25)
    peer = plain_python("army5x5a_material__tables.py")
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
    for name in sys.argv[1:] or parts:
        parts[name]()
