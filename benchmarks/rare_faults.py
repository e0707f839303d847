"""The share of rare faults in large games that a 40-game gate, a 2,000-game gate and the whole check catch.

    python benchmarks/rare_faults.py [--each N]

A fault changes the payoff at one end position in so many, picked by a hash of the board, so that nothing in the
code leads toward it.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import cwm

MODULES = Path(__file__).parents[1] / "tests" / "modules"
OWN_GAME = MODULES / "fresh" / "othello6__helpers.py"
RARE = """

_true_returns = returns


def returns(state):
    payoffs = _true_returns(state)
    if payoffs[1] != 0:
        mixed = {salt}
        for cell in state["board"]:
            mixed = (mixed * 48271 + cell + 2) % 2147483647
        if mixed * 48271 % 2147483647 % {period} == 0:
            return {{1: 0.0, 2: 0.0}}
    return payoffs
"""


def catcher(source: str, game: str | Path) -> str:
    """The weakest check that fails a module. Each holds the one before, since the gates share their games."""
    with TemporaryDirectory() as folder:
        (module := Path(folder, "mutant.py")).write_text(source)
        for name, games in (("40-game gate", 40), ("2,000-game gate", 2000)):
            if cwm.check(module, game, checks="gate", gate_games=games, jobs=1).verdict == "fail":
                return name
        verdict = cwm.check(module, game).verdict
    return "whole check" if verdict == "fail" else "not caught"


def summary(name: str, results: Iterator[str]) -> None:
    counts = Counter(results)
    caught, shares = 0, []
    for check in ("40-game gate", "2,000-game gate", "whole check"):
        caught += counts[check]
        shares.append(f"{check} {caught} of {counts.total()}")
    print(f"{name}: {', '.join(shares)}", flush=True)


def rare(each: int, period: int) -> Iterator[str]:
    targets = [
        (MODULES / "connect4__loops.py", "connect4"),
        (MODULES / "army5x5a_material__tables.py", "army5x5a_material"),
        (MODULES / "mnk__scan.py", "mnk"),
        (OWN_GAME, OWN_GAME),
    ]
    for module, game in targets:
        for salt in range(1, each + 1):
            yield catcher(module.read_text() + RARE.format(salt=salt, period=period), game)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=4, help="faults of each sort in each module")
    arguments = parser.parse_args()
    for period in (30_000, 1_000_000):
        summary(f"one game in {period:,}", rare(arguments.each, period))
