"""What a module of the string dialect does not declare, found out from its text and from a few games."""

import ast
from collections import Counter
from contextlib import suppress
from itertools import combinations, pairwise
from math import log
from random import Random
from typing import TYPE_CHECKING, Literal

from cwm.contract.abi import CHANCE
from cwm.contract.errors import Fault
from cwm.contract.rules import State, code
from cwm.contract.trail import Path

if TYPE_CHECKING:
    from cwm.loading.strings import StringRules

_GAMES, _PLIES, _SIBLINGS = 12, 150, 4
#: The methods of a generator, whatever its name.
_DRAWS = {
    "random",
    "shuffle",
    "choice",
    "choices",
    "sample",
    "randint",
    "randrange",
    "integers",
    "permutation",
}


def drawing_functions(tree: ast.Module) -> dict[str, int]:
    """The functions that can reach a source of randomness by name, each with the line where it is used."""
    sources = {"random"} | {
        alias.asname or alias.name
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
        if (getattr(node, "module", None) or alias.name).rpartition(".")[2] in ("random", "secrets")
    }
    uses: dict[str, set[str]] = {}
    drawing: dict[str, int] = {}
    for definition in ast.walk(tree):
        if isinstance(definition, ast.FunctionDef | ast.ClassDef):
            names = uses.setdefault(definition.name, set())
            for node in ast.walk(definition):
                if isinstance(node, ast.Name | ast.Attribute):
                    name = node.id if isinstance(node, ast.Name) else node.attr
                    names.add(name)
                    if name in (sources if isinstance(node, ast.Name) else _DRAWS):
                        drawing.setdefault(definition.name, node.lineno)
    while callers := {
        function: drawing[min(called)]
        for function, names in uses.items()
        if function not in drawing and (called := drawing.keys() & names)
    }:
        drawing |= callers
    return drawing


def trial_games(rules: "StringRules") -> list[list[State]]:
    """The states of some random games, each as far as it goes without a fault."""
    games: list[list[State]] = []
    dice, path = Random(0), rules.trail.path
    for _ in range(_GAMES):
        states: list[State] = []
        games.append(states)
        rules.trail.follow(Path())
        with suppress(Fault):
            state = rules.initial_state()
            while len(states) < min(_PLIES, rules.trail.limit):
                over = rules.is_terminal(state)
                states.append(state)
                if over:
                    break
                rules.trail.push(code(action := rules.random_action(state, dice)))
                state = rules.apply_action(state, action)
    rules.trail.follow(path)
    return games


def keeps_totals(rules: "StringRules") -> bool:
    """Whether get_rewards looks like a running total, whose changes vary less than its values do."""
    values, changes = Counter[tuple[float, ...]](), Counter[tuple[float, ...]]()
    for states in rules.trials:
        with suppress(Fault):
            for before, after in pairwise(map(rules.reward, states)):
                values[tuple(round(reward, 9) for reward in after)] += 1
                changes[tuple(round(new - old, 9) for old, new in zip(before, after, strict=True))] += 1
    return _entropy(changes) < _entropy(values)


def _entropy(counts: Counter[tuple[float, ...]]) -> float:
    return -sum(count * log(count / counts.total()) for count in sorted(counts.values()))


def most_hidden(rules: "StringRules") -> Literal["from some", "from all"] | None:
    """Whether the difference between two moves is ever hidden from some players and not others, or from all."""
    most: Literal["from all"] | None = None
    path = rules.trail.path
    try:
        for state in (state for states in rules.trials[:3] for state in states[:-1]):
            rules.trail.follow(Path(0, tuple(map(code, state.history()))))
            with suppress(Fault):
                for first, second in combinations(_sights(rules, state), 2):
                    alike = [one == other for one, other in zip(first, second, strict=True)]
                    if any(alike) and not all(alike):
                        return "from some"
                    most = "from all" if all(alike) else most
        return most
    finally:
        rules.trail.follow(path)


def _sights(rules: "StringRules", state: State) -> list[list[object]]:
    """What the players see after each of a few moves, once chance has had its turns."""
    sights = []
    for action in rules.legal_actions(state)[:_SIBLINGS]:
        child = rules.apply_action(state, action)
        for _ in range(_PLIES):
            if rules.current_player(child) != CHANCE:
                break
            child = rules.apply_action(child, rules.moves(child)[-1])
        if rules.current_player(child) >= 0:
            sights.append([rules.observation(child, player) for player in rules.players])
    return sights
