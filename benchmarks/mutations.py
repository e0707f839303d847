"""The share of planted faults that a 40-game gate, a 2,000-game gate and the whole check catch.

    python benchmarks/mutations.py [slips] [rare] [--each N]

A slip is one small edit to a correct module. A rare fault changes the payoff at one end position in so many,
picked by a hash of the board, so that nothing in the code leads toward it.
"""

import argparse
import ast
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import cwm

MODULES = Path(__file__).parents[1] / "tests" / "modules"
LABELS = json.loads((MODULES / "labels.json").read_text())
OWN_GAME = MODULES / "fresh" / "othello6__helpers.py"
SWAPS: dict[type, type] = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.And: ast.Or,
    ast.Or: ast.And,
}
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


def slip(source: str, dice: Random) -> str:
    """The module with one operator swapped, or one number off by one."""
    tree = ast.parse(source)
    sites = [
        node
        for node in ast.walk(tree)
        if (isinstance(node, ast.Constant) and type(node.value) is int)
        or (isinstance(node, ast.BinOp | ast.BoolOp) and type(node.op) in SWAPS)
        or (isinstance(node, ast.Compare) and type(node.ops[0]) in SWAPS)
    ]
    match node := dice.choice(sites):
        case ast.Constant(int(value)):
            node.value = value + dice.choice((-1, 1))
        case ast.Compare(ops=[first, *_]):
            node.ops[0] = SWAPS[type(first)]()
        case ast.BinOp() | ast.BoolOp():
            node.op = SWAPS[type(node.op)]()
    return ast.unparse(tree)


def catcher(source: str, game: str | Path) -> str:
    """The weakest check that fails a module. Each holds the one before, since the gates share their games."""
    with TemporaryDirectory() as folder:
        (module := Path(folder, "mutant.py")).write_text(source)
        for name, games in (("40-game gate", 40), ("2,000-game gate", 2000)):
            if cwm.check(module, game, checks="gate", gate_games=games, jobs=1).verdict == "fail":
                return name
        verdict = cwm.check(module, game).verdict
    return {"fail": "whole check", "proved": "proved harmless", "pass": "not caught"}[verdict]


def summary(name: str, results: Iterator[str]) -> None:
    counts = Counter(results)
    harmless = counts.pop("proved harmless", 0)
    caught, shares = 0, []
    for check in ("40-game gate", "2,000-game gate", "whole check"):
        caught += counts[check]
        shares.append(f"{check} {caught} of {counts.total()}")
    print(f"{name}: {', '.join(shares)}; {harmless} more proved harmless", flush=True)


def slips(each: int) -> Iterator[str]:
    for label in LABELS:
        if label["correct"] and "numpy" not in label["file"]:
            source = (MODULES / label["file"]).read_text()
            for index in range(each):
                mutant = slip(source, Random(f"{label['file']} {index}"))
                if (result := catcher(mutant, label["game"])) == "not caught":
                    changed = set(mutant.split("\n")) - set(ast.unparse(ast.parse(source)).split("\n"))
                    print(f"  not caught, in {label['file']}: {' '.join(changed).strip()}", flush=True)
                yield result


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
    parser.add_argument("parts", nargs="*", default=["slips", "rare"])
    parser.add_argument("--each", type=int, default=4, help="faults of each sort in each module")
    arguments = parser.parse_args()
    if "slips" in arguments.parts:
        summary("slips", slips(arguments.each))
    if "rare" in arguments.parts:
        for period in (30_000, 1_000_000):
            summary(f"one game in {period:,}", rare(arguments.each, period))
