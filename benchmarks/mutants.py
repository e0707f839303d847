"""Plant mutants in small games, and set each verdict beside the answer of a brute-force oracle.

    python benchmarks/mutants.py [--count N] [--seed N] [--jobs N] [--minutes N] [--keep FOLDER]

Exits with 1 if a wrong or doubtful mutant is proved, an equivalent one is not accepted, or a check crashes.
"""

import argparse
import ast
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import count, islice, repeat
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import conventions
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
#: The games whose rewards are those of the last step.
BY_THE_STEP = {"gather__strings"}
#: How often each sort of mutant is drawn. They are checked in this order.
SORTS = {"convention": 4, "slip": 5, "slip in one state": 2, "hidden state": 2}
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
    #: How the check is told that rewards are meant.
    rewards: str | None
    #: Whether the check gets it with other words for chance's outcomes.
    reworded: bool

    @property
    def flags(self) -> dict[str, str]:
        flags = {"layout": self.layout, "engine": self.engine, "checks": self.checks, "rewards": self.rewards}
        return {name: value for name, value in flags.items() if value}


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
def nodes_of(game: Path) -> list:
    return list(oracle.explore(game.read_text())[1].values())


def plant(game: Path, sort: str, dice: Random) -> tuple[str, bool]:
    """A mutant's source, and whether it keeps state."""
    source = game.read_text()
    if sort == "slip":
        return slip(source, dice), False
    if sort == "convention":
        return conventions.slip(source, game.stem.partition("__")[2], nodes_of(game), dice), False
    function = dice.choice(
        [node for node in ast.parse(source).body if getattr(node, "name", "") in OF_A_STATE]
    )
    name, state = function.name, dice.choice(nodes_of(game)).state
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
        (sort,) = dice.choices(list(SORTS), list(SORTS.values()))
        source, keeps_state = plant(game, sort, dice)
        layout = dice.choice(("same", "own")) if "board" in game.stem else "own"
        (engine,) = dice.choices(("auto", "python"), (1, 3))  # compiling takes longer than the whole check
        checks = dice.choice(("hunt", "gate,hunt", "gate,search,play,hunt"))
        rewards = dice.choice(("step", None)) if game.stem in BY_THE_STEP else None
        reworded = sort == "convention" and "strings" in game.stem and dice.random() < 0.5
        if source not in seen:
            seen.add(source)
            name = f"{game.stem}_{seed}_{number}"
            yield Mutant(name, game, sort, source, layout, engine, checks, keeps_state, rewards, reworded)


def answer(mutant: Mutant) -> str:
    meant = "step" if mutant.game.stem in BY_THE_STEP else "total"
    said = oracle.judge(mutant.game.read_text(), mutant.source, mutant.layout, mutant.rewards, meant)
    return oracle.DOUBTFUL if said == oracle.EQUIVALENT and mutant.keeps_state else said


def verdict(mutant: Mutant, folder: Path) -> str:
    module = folder / f"{mutant.name}.py"
    module.write_text(conventions.reworded(mutant.source) if mutant.reworded else mutant.source)
    try:
        return cwm.check(module, mutant.game, jobs=1, **mutant.flags, **COUNTS).verdict
    except cwm.CwmError as error:
        return "crashed" if "Traceback" in str(error) else "refused"


def is_mistake(answer: str, verdict: str) -> bool:
    if answer == oracle.EQUIVALENT:
        return verdict not in ("proved", "pass")
    return verdict in ("proved", "crashed")


def main(total: int, seed: int, folder: Path, jobs: int, minutes: float) -> int:
    """Print each mistake and each wrong mutant that does not fail, and then the counts. Give the number of mistakes."""
    counts = Counter[tuple[str, str, str]]()
    planted = sorted(islice(mutants(seed), total), key=lambda mutant: list(SORTS).index(mutant.sort))
    threads, deadline = ThreadPoolExecutor(jobs), time.monotonic() + 60 * minutes
    for mutant, given in zip(planted, threads.map(verdict, planted, repeat(folder)), strict=True):
        said = answer(mutant)
        counts[mutant.sort, said, given] += 1
        if is_mistake(said, given) or (said == oracle.WRONG and given != "fail"):
            flags = " ".join(f"--{name} {value}" for name, value in mutant.flags.items())
            print(f"{said}, but {given}: {mutant.name}.py --game {mutant.game.name} {flags}", flush=True)
        if time.monotonic() > deadline:
            break
    threads.shutdown(cancel_futures=True)
    print(f"{counts.total():,} of {total:,} mutants were checked.")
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
    parser.add_argument("--minutes", type=float, default=float("inf"), help="stop after so long")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="an existing folder to leave the mutants in"
    )
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        sys.exit(bool(main(arguments.count, arguments.seed, folder, arguments.jobs, arguments.minutes)))
