"""Ranking a module's lines by how much its failing calls favour them over its passing ones.

The score is Ochiai's, as used for fault localisation by Abreu, Zoeteweij and van Gemund (2007).
"""

import ast
import math
import sys
from collections import Counter
from contextlib import suppress
from types import FrameType
from typing import Any, NamedTuple

from cwm.checks.examine import OffPath, Position, Witness, advance, compare, examine, walk
from cwm.checks.pair import Pair
from cwm.contract.errors import Fault
from cwm.contract.rules import code
from cwm.contract.trail import CALLER, CALLS, FUNCTION, FUNCTIONS, Path
from cwm.loading.script import Script, is_marked

_PASSING_POSITIONS = 400
_SHOWN = 8


class Run(NamedTuple):
    """The lines that one call ran, and the line of the called function at which it answered."""

    lines: frozenset[int]
    answered_at: int | None


class Tracer:
    """Records the lines that each call of one of the module's functions runs."""

    def __init__(self, pair: Pair, script: Script, function: str) -> None:
        self._pair, self._script, self._function = pair, script, function
        self._calls: dict[int, list[tuple[int, int]]] = {}
        self._caches = [value for value in script.namespace.values() if hasattr(value, "cache_clear")]

    def failing(self, witness: Witness) -> Run:
        """The call that a witness complains of."""
        runs = self._trace(lambda: examine(self._pair, witness.path, thorough=False))
        return runs[-1] if runs else Run(frozenset(), None)

    def passing(self, near: list[Path]) -> list[Run]:
        """Calls that were right: on the way to the witnesses, beside their last steps, and in random games."""
        samples = [Path(game.deal, tuple(map(code, game.actions))) for game in self._pair.game.samples]
        runs: list[Run] = []
        for paths in (near, samples):
            positions = [position for path in paths for position in self._positions(path, paths is near)]
            ends = [position for position in positions if self._pair.game.is_terminal(position.truth)]
            for some in (positions, ends):
                for position in some[:: 4 * len(some) // _PASSING_POSITIONS + 1]:
                    with suppress(Fault, OffPath):
                        runs += self._trace(lambda at=position: self._ask(at))
        return runs

    def _positions(self, path: Path, with_siblings: bool) -> list[Position]:
        positions: list[Position] = []
        with suppress(Fault, OffPath):
            positions.extend(walk(self._pair, path))
        if with_siblings and len(positions) > 1:
            parent = positions[-2]
            for action in self._pair.game.legal_actions(parent.truth)[:20]:
                with suppress(Fault, OffPath):
                    positions.append(advance(self._pair, parent, code(action)))
        return positions

    def _ask(self, position: Position) -> None:
        self._pair.trail.follow(position.path)
        compare(self._pair, position)
        if self._function == "apply_action" and not self._pair.game.is_terminal(position.truth):
            actions = self._pair.game.legal_actions(position.truth)
            advance(self._pair, position, code(actions[hash(position.path) % len(actions)]))

    def _trace(self, work: Any) -> list[Run]:
        self._calls = {}
        sys.settrace(self._enter)
        try:
            work()
        finally:
            sys.settrace(None)
        return [
            Run(
                frozenset(line for _, line in events),
                next(line for frame, line in events[::-1] if frame == events[0][0]),
            )
            for events in self._calls.values()
            if events
        ]

    def _enter(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        view, guard = self._pair.trail.view, self._script.guard
        if frame.f_code is guard.call.__code__:
            for cached in self._caches:  # a remembered answer would hide the lines that made it
                cached.cache_clear()
        wanted = view[CALLER] == guard.caller and FUNCTIONS[view[FUNCTION]] == self._function
        return self._step if wanted and frame.f_code.co_filename == guard.filename else None

    def _step(self, frame: FrameType, event: str, _argument: Any) -> Any:
        if event == "line":
            self._calls.setdefault(self._pair.trail.view[CALLS], []).append((id(frame), frame.f_lineno))
        return self._step


def scores(failing: list[Run], passing: list[Run]) -> dict[int, float]:
    """For each line that a failing call ran, from 0 to 1."""
    failed, passed = (Counter(line for run in runs for line in run.lines) for runs in (failing, passing))
    return {line: count / math.sqrt(len(failing) * (count + passed[line])) for line, count in failed.items()}


def rank(tree: ast.Module, failing: list[Run], passing: list[Run], raised_at: list[int]) -> list[int]:
    """The likeliest lines. Among equals, lines that decide or compute come before lines that pass things on."""
    score, weights = scores(failing, passing), _line_weights(tree)
    for line, guard in _guards(tree).items():
        if (
            line in score and guard in score
        ):  # a branch that only failing calls take puts its test in doubt too
            score[guard] = max(score[guard], 0.99 * score[line])
    ranked = sorted(score, key=lambda line: (-round(score[line], 3), -weights[line], line))
    answered = [run.answered_at for run in failing[:1] if run.answered_at]
    return list(dict.fromkeys([*raised_at, *ranked[:4], *answered, *ranked]))[:_SHOWN]


def _line_weights(tree: ast.Module) -> Counter[int]:
    """By line, the number of operations and constants that could be a slip."""
    telling = (ast.BinOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.UnaryOp, ast.Slice, ast.keyword, ast.Call)
    return Counter(node.lineno for node in ast.walk(tree) if isinstance(node, telling))


def _guards(tree: ast.Module) -> dict[int, int]:
    """For the first line of each branch, the line of its test."""
    branching = (node for node in ast.walk(tree) if isinstance(node, ast.If))
    return {block[0].lineno: node.lineno for node in branching for block in (node.body, node.orelse) if block}


def rule_lines(tree: ast.Module) -> set[int]:
    """The statements of the functions that the contract's functions can reach by name."""
    definitions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    names, reached = set(FUNCTIONS), list[ast.FunctionDef]()
    while fresh := [node for node in definitions if node.name in names and node not in reached]:
        reached += fresh
        used = [node for function in fresh for node in ast.walk(function)]
        names |= {node.id for node in used if isinstance(node, ast.Name)}
        names |= {node.attr for node in used if isinstance(node, ast.Attribute)}
    inside = (node for function in reached for statement in function.body for node in ast.walk(statement))
    return {node.lineno for node in inside if isinstance(node, ast.stmt) and is_marked(node)}
