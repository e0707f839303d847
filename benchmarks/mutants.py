"""Plant mutants in small games, and set each verdict beside the answer of a brute-force oracle.

    python benchmarks/mutants.py [--count N] [--seed N] [--jobs N] [--keep FOLDER]

Exits with 1 if a wrong or doubtful mutant is proved, an equivalent one is not accepted, or a check crashes.
"""

import argparse
import ast
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import count, islice, repeat
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import oracle

import cwm

GAMES = sorted((Path(__file__).parents[1] / "tests" / "modules" / "small").glob("*.py"))
COUNTS = {
    "gate_games": 20,
    "hunt_games": 40,
    "proof_positions": 5000,
    "search_games": 2,
    "play_games": 4,
    "simulations": 10,
}
VERDICTS = ("proved", "pass", "fail", "refused", "crashed")
#: The contract's functions that take a state, in both dialects.
OF_A_STATE = {
    *("apply_action", "is_terminal", "legal_actions", "observation", "returns"),
    *("get_current_player", "get_legal_actions", "get_observations", "get_rewards"),
}
_OPPOSITES = [
    (ast.Lt, ast.LtE),
    (ast.Gt, ast.GtE),
    (ast.Eq, ast.NotEq),
    (ast.Add, ast.Sub),
    (ast.And, ast.Or),
]
SWAPS = dict(_OPPOSITES) | {b: a for a, b in _OPPOSITES}

#: Where a module can keep a dict between calls: what it sets up, an extra parameter, and how it reaches the dict.
STORES = [
    ("_kept = {}", "", "_kept"),
    ("", ", _kept={}", "_kept"),
    ("class _Keeper:\n    kept = {}", "", "_Keeper.kept"),
    ("_inner.kept = {}", "", "_inner.kept"),
    ("_reach = (lambda kept: lambda: kept)({})", "", "_reach()"),
]
#: What a function can do with that dict. The first is a plain memo, which may be proved if its key is enough.
HABITS = [
    "key = repr([{key}{rest}])\nif key not in {kept}:\n    {kept}[key] = _inner(state{rest})\nreturn {kept}[key]",
    "{kept}['calls'] = {kept}.get('calls', 0) + 1\nreturn _inner(state{rest})",
    "{kept}['calls'] = {kept}.get('calls', 0) + 1\n{kept}.setdefault('first', state)\n"
    "return _inner({kept}['first'] if {kept}['calls'] == {call} else state{rest})",
    "before = {kept}.get('state', state)\n{kept}['state'] = state\n"
    "return _inner(before if state == {state} else state{rest})",
]


class Mutant(NamedTuple):
    name: str
    game: Path
    sort: str
    source: str
    layout: str
    engine: str
    checks: str
    #: Whether it changes something outside its arguments other than a memo, which rules out a proof.
    keeps_state: bool


def slip(source: str, dice: Random) -> str:
    """The code with an operator swapped, a number off by one, a copy left out or an assignment dropped."""
    tree = ast.parse(source)
    edits = []
    for node in ast.walk(tree):
        match node:
            case ast.Constant(value) if type(value) is int:
                edits += [(node, "value", value - 1), (node, "value", value + 1)]
            case ast.Compare(ops=[first, *rest]) if type(first) in SWAPS:
                edits.append((node, "ops", [SWAPS[type(first)](), *rest]))
            case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op) if type(op) in SWAPS:
                edits.append((node, "op", SWAPS[type(op)]()))
            case ast.Assign(value=ast.Call(ast.Name("list" | "dict"), [original])):
                edits.append((node, "value", original))
            case ast.Assign(targets=[ast.Subscript()]):
                edits.append((node, "targets", [ast.Name("_")]))
    if edits:
        setattr(*dice.choice(edits))
    return ast.unparse(tree)


@cache
def states_of(game: Path) -> list[dict]:
    return [node.state for node in oracle.explore(game.read_text())[1].values()]


def plant(game: Path, sort: str, dice: Random) -> tuple[str, bool]:
    """A mutant's source, and whether it keeps state."""
    source = game.read_text()
    if sort == "slip":
        return slip(source, dice), False
    function = dice.choice(
        [node for node in ast.parse(source).body if getattr(node, "name", "") in OF_A_STATE]
    )
    name, state = function.name, dice.choice(states_of(game))
    rest = "".join(f", {parameter.arg}" for parameter in function.args.args[1:])
    source += f"\n\n_inner = {name}\n"
    if sort == "slip in one state":
        function.name = "_slipped"
        body = f"if state == {state}:\n        return _slipped(state{rest})\n    return _inner(state{rest})"
        return (
            f"{source}\n{slip(ast.unparse(function), dice)}\n\ndef {name}(state{rest}):\n    {body}\n",
            False,
        )
    (setup, parameter, kept), habit = dice.choice(STORES), dice.choice([HABITS[0], *HABITS])
    key = ", ".join(f"state[{field!r}]" for field in state if dice.random() < 0.75) or "0"
    body = habit.format(kept=kept, rest=rest, key=key, state=state, call=dice.choice((7, 60, 500, 10**9)))
    body = body.replace("\n", "\n    ")
    return f"{source}{setup}\n\ndef {name}(state{rest}{parameter}):\n    {body}\n", habit != HABITS[0]


def mutants(seed: int) -> Iterator[Mutant]:
    """Distinct mutants, without end."""
    seen = set()
    for number in count():
        dice = Random(f"{seed} {number}")
        game = dice.choice(GAMES)
        (sort,) = dice.choices(("slip", "slip in one state", "hidden state"), (5, 2, 2))
        source, keeps_state = plant(game, sort, dice)
        layout = dice.choice(("same", "own")) if "board" in game.stem else "own"
        (engine,) = dice.choices(("auto", "python"), (1, 3))  # compiling takes longer than the whole check
        checks = dice.choice(("hunt", "gate,hunt", "gate,search,play,hunt"))
        if source not in seen:
            seen.add(source)
            yield Mutant(
                f"{game.stem}_{seed}_{number}", game, sort, source, layout, engine, checks, keeps_state
            )


def answer(mutant: Mutant) -> str:
    said = oracle.judge(mutant.game.read_text(), mutant.source, mutant.layout)
    return oracle.DOUBTFUL if said == oracle.EQUIVALENT and mutant.keeps_state else said


def verdict(mutant: Mutant, folder: Path) -> str:
    (module := folder / f"{mutant.name}.py").write_text(mutant.source)
    flags = {"layout": mutant.layout, "engine": mutant.engine, "checks": mutant.checks}
    try:
        return cwm.check(module, mutant.game, jobs=1, **flags, **COUNTS).verdict
    except cwm.CwmError as error:
        return "crashed" if "Traceback" in str(error) else "refused"


def is_mistake(answer: str, verdict: str) -> bool:
    if answer == oracle.EQUIVALENT:
        return verdict not in ("proved", "pass")
    return verdict in ("proved", "crashed")


def main(total: int, seed: int, folder: Path, jobs: int) -> int:
    """Print each mistake and each wrong mutant that does not fail, and then the counts. Give the number of mistakes."""
    counts = Counter[tuple[str, str, str]]()
    planted = list(islice(mutants(seed), total))
    verdicts = ThreadPoolExecutor(jobs).map(verdict, planted, repeat(folder))
    for mutant, given in zip(planted, verdicts, strict=True):
        said = answer(mutant)
        counts[mutant.sort, said, given] += 1
        if is_mistake(said, given) or (said == oracle.WRONG and given != "fail"):
            flags = f"--layout {mutant.layout} --engine {mutant.engine} --checks {mutant.checks}"
            print(f"{said}, but {given}: {mutant.name}.py --game {mutant.game.name} {flags}", flush=True)
    print(f"{'mutants':20}{'oracle':12}" + "".join(f"{given:>9}" for given in VERDICTS))
    for sort in [*sorted({sort for sort, _, _ in counts}), "all"]:
        for said in oracle.ANSWERS:
            row = Counter(key[2] for key in counts.elements() if key[1] == said and sort in (key[0], "all"))
            print(f"{sort:20}{said:12}" + "".join(f"{row[given]:9}" for given in VERDICTS))
    return sum(is_mistake(said, given) for _, said, given in counts.elements())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2, help="checks to run at once")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="an existing folder to leave the mutants in"
    )
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        sys.exit(bool(main(arguments.count, arguments.seed, arguments.keep or Path(scratch), arguments.jobs)))
