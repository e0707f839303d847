"""Ranking a module's lines by how much its failing calls favour them over its passing ones.

The score is Ochiai's, as used for fault localisation by Abreu, Zoeteweij and van Gemund (2007). It cannot tell
apart lines that always run together, so the lines that a small edit would mend are put first.
"""

import ast
import math
import sys
from collections import Counter
from collections.abc import Iterable
from types import FrameType
from typing import Any, NamedTuple

from cwm.contract.trail import CALLER, CALLS, FUNCTION, FUNCTIONS
from cwm.dialects.marks import is_marked
from cwm.dialects.script import Script
from cwm.explain.mutants import Mutants
from cwm.explain.trials import Trial
from cwm.pairing.pair import Pair

_SHOWN = 8
#: The most trials that a mutant is put to.
_FAILING, _PASSING = 8, 100


class Run(NamedTuple):
    """What came of a trial, and the lines that its last call of one function ran."""

    trial: Trial
    #: The function that went wrong, if one did.
    culprit: str | None
    lines: frozenset[int]
    #: The line of that function at which it answered.
    answered_at: int | None
    #: The lines that the trial's moves ran.
    way: frozenset[int]


class Tracer:
    """Records the lines that calls of one of the module's functions run."""

    def __init__(self, pair: Pair, script: Script, function: str) -> None:
        self._pair, self._script, self._function = pair, script, function
        self._call, self._events, self._way = 0, list[tuple[FrameType, int]](), set[int]()

    def run(self, trial: Trial) -> Run:
        self._events, self._way = [], set()
        sys.settrace(self._enter)
        try:
            fault = trial.fault(self._pair)
        finally:
            sys.settrace(None)
        events, culprit = self._events, fault.function if fault else None
        answered_at = next((line for frame, line in events[::-1] if frame is events[0][0]), None)
        return Run(trial, culprit, frozenset(line for _, line in events), answered_at, frozenset(self._way))

    def _enter(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        view, guard = self._pair.trail.view, self._script.guard
        if view[CALLER] != guard.side or frame.f_code.co_filename != guard.filename:
            return None
        if FUNCTIONS[view[FUNCTION]] != self._function:
            return self._step_on_the_way if FUNCTIONS[view[FUNCTION]] == "apply_action" else None
        if view[CALLS] != self._call:
            self._call, self._events = view[CALLS], []
            self._script.forget()
        return self._step

    def _step(self, frame: FrameType, event: str, _argument: Any) -> Any:
        if event == "line":
            self._events.append((frame, frame.f_lineno))
        return self._step

    def _step_on_the_way(self, frame: FrameType, event: str, _argument: Any) -> Any:
        if event == "line":
            self._way.add(frame.f_lineno)
        return self._step_on_the_way


def scores(failing: list[frozenset[int]], passing: Iterable[frozenset[int]]) -> dict[int, float]:
    """For each line that a failing call ran, from 0 to 1."""
    failed, passed = (Counter(line for lines in runs for line in lines) for runs in (failing, passing))
    return {line: count / math.sqrt(len(failing) * (count + passed[line])) for line, count in failed.items()}


def rank(
    tree: ast.Module, mutants: Mutants, failing: list[Run], passing: list[Run], raised_at: list[int]
) -> list[int]:
    """The likeliest lines. Among equals, lines that decide or compute come before lines that pass things on."""
    first, weights = failing[0], _line_weights(tree)
    score = scores([run.way for run in failing], (run.way for run in passing))
    score |= scores([run.lines for run in failing], (run.lines for run in passing))
    score = {line: value for line, value in score.items() if line in first.lines | first.way}
    for line, guard in _guards(
        tree
    ).items():  # a branch that only failing calls take puts its test in doubt too
        if line in score and guard in score:
            score[guard] = max(score[guard], 0.99 * score[line])
    score = _definitions(tree, score) | score

    def by(mends: dict[int, float]) -> list[int]:
        likelihood = {line: round(score.get(line, 0) + 2 * mends.get(line, 0), 3) for line in score | mends}
        return sorted(likelihood, key=lambda line: (-likelihood[line], -weights[line], line))

    alike = sorted(passing, key=lambda run: len(run.lines ^ first.lines))
    alike[_PASSING // 2 :] = alike[_PASSING // 2 :: 2 * len(alike) // _PASSING + 1]
    mends = mutants.mends(by({}), [run.trial for run in failing[:_FAILING]], [run.trial for run in alike])
    ranked = list(dict.fromkeys([*raised_at, *by(mends)]))
    # A rule that is missing has no line to edit, and belongs where the function gave its answer.
    if 1 not in mends.values():  # nor has a missing entry of a table
        ranked.insert(2, next((line for line in ranked if line in _tables(tree)), 0))
    ranked.insert(4 if 1 in mends.values() else 2, first.answered_at or 0)
    return [line for line in dict.fromkeys(ranked) if line][:_SHOWN]


def _definitions(tree: ast.Module, score: dict[int, float]) -> dict[int, float]:
    """The lines that made, on import, the constants and tables that suspect lines read. They share the doubt."""
    doubt: dict[str, float] = {}
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    read = {name.id: 0.0 for name in names}
    for name in names:
        read[name.id] = max(read[name.id], score.get(name.lineno, 0))
    found: dict[int, float] = {}
    for top in reversed(tree.body):
        inside = list(ast.walk(top))
        if isinstance(top, ast.FunctionDef):
            share = doubt.get(top.name, 0)
        else:
            share = max((max(read.get(name, 0), doubt.get(name, 0)) for name in _made_by(top)), default=0)
        if share:
            found |= {node.lineno: share / 2 for node in inside if isinstance(node, ast.stmt)}
            doubt |= {node.id: share for node in inside if isinstance(node, ast.Name)}
    return found


def _tables(tree: ast.Module) -> set[int]:
    """The lines at which collections are spelled out at the top level."""
    spelled = ast.List | ast.Tuple | ast.Set | ast.Dict
    return {top.lineno for top in tree.body if isinstance(getattr(top, "value", None), spelled)}


def _made_by(statement: ast.stmt) -> set[str]:
    """The names that a top-level statement binds or fills."""
    match statement:
        case ast.ClassDef(name):
            return {name}
        case ast.Assign([target, *_]) | ast.AnnAssign(target):
            return {node.id for node in ast.walk(target) if isinstance(node, ast.Name)}
        case ast.For() | ast.While() | ast.AugAssign() | ast.Expr():
            return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    return set()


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
