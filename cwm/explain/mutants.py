"""Finding the lines at which a small edit makes the wrong answers right and leaves the right ones alone.

The idea is that of MUSE (Moon, Kim, Kim and Yoo, 2014). Work is counted in ticks, one for each call and each
turn of a loop, so that a mutant which never ends is stopped at the same point on every machine.
"""

import __future__

import ast
import itertools
import signal
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import CodeType
from typing import Any, NoReturn

from cwm.contract.errors import Fault
from cwm.dialects.script import Script
from cwm.explain.edits import Edit, edits
from cwm.explain.trials import Trial
from cwm.pairing.pair import Pair

_TICK = "__cwm_tick__"
#: In ticks: all that may be spent, and what the work around a state and around a mutant is taken to cost.
_BUDGET, _STATE, _MUTANT = 2_500_000, 50, 1000
_EDITS_A_LINE = 80
_MOST_BROKEN = 3
#: The scores of an edit that changes a wrong answer and no right one, and of one that trades the error for others.
_BEARS_ON, _TRADES = 0.15, 0.1


class _Spent(BaseException):
    """A mutant has had its share. It is no Exception, so that the module's own handlers seldom catch it."""


class Mutants:
    """Edited copies of a module, which answer in its place through its own Guard."""

    def __init__(self, pair: Pair, script: Script, excused: set[str]) -> None:
        """The `excused` functions have faults of their own, which do not count against a mutant."""
        self._pair, self._script, self._excused = pair, script, excused
        self._tree = _with_ticks(ast.parse(script.code))
        self._program = [_compile(statement) for statement in self._tree.body]
        self._namespace: dict[str, Any] = {}
        self._ticks = self._deadline = 0
        self._stride = 6 if "numpy" in script.code else 1  # an operation on an array is many lines' work
        self._allowance = _BUDGET

    def mends(self, lines: list[int], failing: list[Trial], passing: list[Trial]) -> dict[int, float]:
        """For the lines where some edit helps, how well the best does, up to 1. The first lines are tried first."""
        by_line: defaultdict[int, list[Edit]] = defaultdict(list)
        for edit in edits(self._tree, set(lines)):
            by_line[edit.line].append(edit)
        places = {line: place for place, line in enumerate(lines)}
        scores: dict[int, float] = {}
        with self._standing_in():
            if (original := self._calibrate(failing[0])) is None:
                return {}
            for line in sorted(by_line, key=lambda line: places.get(line, len(lines))):
                for edit in by_line[line][:_EDITS_A_LINE]:
                    if self._ticks < _BUDGET and scores.get(line) != 1 and self._load(edit):
                        scores[line] = max(scores.get(line, 0), self._score(original, failing, passing))
        return {line: score for line, score in scores.items() if score}

    def _calibrate(self, trial: Trial) -> Fault | None:
        """Allow a mutant a few times the ticks that an unedited copy takes, and give that copy's fault."""
        self._allowance, before = _BUDGET // 10, self._ticks
        fault = self._fault(trial) if self._load(None) else None
        self._allowance = min(self._allowance, 5 * (self._ticks - before) + 10_000)
        return fault

    def _score(self, original: Fault, failing: list[Trial], passing: list[Trial]) -> float:
        breaks = filter(self._fault, passing)
        if fault := self._fault(failing[0]):
            if (fault.function, fault.kind) != (
                original.function,
                original.kind,
            ) or fault.got == original.got:
                return 0
            return _TRADES * _trades(original, fault) if any(breaks) else _BEARS_ON
        if (broken := len(list(itertools.islice(breaks, _MOST_BROKEN)))) == _MOST_BROKEN:
            return _TRADES
        return max(
            _TRADES, (sum(not self._fault(trial) for trial in failing) / len(failing) / (1 + broken)) ** 2
        )

    def _fault(self, trial: Trial) -> Fault | None:
        try:
            with self._bounded():
                fault = trial.fault(self._pair)
        except (_Spent, Exception):  # a mutant's answers can be of any shape
            return Fault("apply_action", "invalid", "gives what cannot be compared")
        return None if fault and fault.function in self._excused else fault

    def _load(self, edit: Edit | None) -> bool:
        program = list(self._program)
        self._ticks += _MUTANT
        names = {
            "combinations": itertools.combinations,
            "permutations": itertools.permutations,
            _TICK: self._tick,
        }
        with suppress(_Spent, Fault, SyntaxError, RecursionError), self._bounded():
            if edit:
                with edit.made():
                    program[edit.statement] = _compile(self._tree.body[edit.statement])
            self._namespace = self._script.guard.call("import", self._script.copy, program, names)
            return True
        return False

    def _tick(self) -> bool:
        self._ticks += self._stride
        if self._ticks > self._deadline:
            raise _Spent
        return True

    @contextmanager
    def _bounded(self) -> Iterator[None]:
        """Allow so many ticks. A timer stops what no tick sees, such as a huge product, before the parent would."""
        self._deadline = self._ticks + self._allowance
        signal.setitimer(signal.ITIMER_REAL, min(self._pair.settings.max_call_seconds / 2, 2))
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def _stop(self, *_: object) -> NoReturn:
        """End a mutant that has run away. A few of those use up the budget."""
        self._ticks += _BUDGET // 3
        raise _Spent

    @contextmanager
    def _standing_in(self) -> Iterator[None]:
        """Send the Guard's calls to the mutant that is loaded, and forget the notes that mutants give rise to."""
        guard, original, notes = self._script.guard, self._script.namespace, self._script.guard.notes
        guarded, true_notes = guard.call, set(notes)

        def spared(function: Callable[..., Any], *arguments: Any) -> Any:
            try:
                return function(*arguments)
            except MemoryError:  # for which the Guard would end the worker
                self._stop()

        def call(name: str, function: Callable[..., Any], *arguments: Any) -> Any:
            stand_in = self._namespace.get(name) if function is original.get(name) else function
            answer = guarded(name, spared, stand_in, *arguments)
            self._ticks += _STATE * (
                1 + (len(answer) if name == "infer_states" and type(answer) is list else 0)
            )
            return answer

        handler = signal.signal(signal.SIGALRM, self._stop)
        vars(guard)["call"] = call
        try:
            yield
        finally:
            del vars(guard)["call"]
            signal.signal(signal.SIGALRM, handler)
            notes &= true_notes


def _trades(before: Fault, after: Fault) -> bool:
    """For an answer that is a set: whether the items that it lacked are there now, and the stray ones gone."""
    if not (
        isinstance(before.expected, list) and isinstance(before.got, list) and isinstance(after.got, list)
    ):
        return False
    wrong = [
        item for item in before.expected + before.got if (item in before.expected) != (item in before.got)
    ]
    return bool(after.got) and all((item in after.got) == (item in before.expected) for item in wrong)


def _compile(statement: ast.stmt) -> CodeType:
    """A statement at a time, so that a mutant compiles only the one that it edits."""
    flags = __future__.annotations.compiler_flag
    program: CodeType = compile(ast.Module([statement], []), "<mutant>", "exec", flags)
    return program


def _with_ticks(tree: ast.Module) -> ast.Module:
    """The ticks stand on line 0, where no edit is made."""

    def tick() -> Any:
        return ast.increment_lineno(ast.parse(f"{_TICK}()"), -1).body[0]

    for node in list(ast.walk(tree)):
        if isinstance(node, ast.For | ast.While | ast.FunctionDef):
            node.body.insert(0, tick())
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, tick().value)
    return tree
