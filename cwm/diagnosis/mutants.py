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
from typing import Any

from cwm.checks.pair import Pair
from cwm.contract.errors import CwmError, Fault
from cwm.diagnosis.edits import Edit, edits
from cwm.diagnosis.trials import Trial
from cwm.loading.script import Script

_TICK = "__cwm_tick__"
#: In ticks: all that may be spent, and what the work around one call and around one mutant is taken to cost.
_BUDGET, _CALL, _MUTANT = 2_500_000, 50, 1000
_EDITS_A_LINE = 40
_MOST_BROKEN = 3
#: The score of an edit that changes a wrong answer without mending it, and changes no right one.
_BEARS_ON = 0.15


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
        self._allowance = self._budget = _BUDGET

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
                for edit in by_line[line][:: len(by_line[line]) // _EDITS_A_LINE + 1]:
                    if self._ticks < self._budget and scores.get(line) != 1 and self._load(edit):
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
            changed = (fault.function, fault.kind) == (
                original.function,
                original.kind,
            ) and fault.got != original.got
            return _BEARS_ON if changed and not any(breaks) else 0
        if (broken := len(list(itertools.islice(breaks, _MOST_BROKEN)))) == _MOST_BROKEN:
            return 0
        return sum(not self._fault(trial) for trial in failing) / len(failing) / (1 + broken)

    def _fault(self, trial: Trial) -> Fault | None:
        self._deadline = self._ticks + self._allowance
        try:
            fault = trial.fault(self._pair)
        except (CwmError, LookupError, TypeError, ValueError):  # a mutant's states can be of any shape
            return Fault("apply_action", "invalid", "gives a state that cannot be compared")
        return None if fault and fault.function in self._excused else fault

    def _load(self, edit: Edit | None) -> bool:
        program = list(self._program)
        self._ticks += _MUTANT
        self._deadline = self._ticks + self._allowance
        self._namespace = {"combinations": itertools.combinations, "permutations": itertools.permutations}
        self._namespace |= {
            **self._script.supplied,
            "__name__": self._script.module.__name__,
            _TICK: self._tick,
        }
        with suppress(CwmError, SyntaxError, RecursionError):
            if edit:
                with edit.made():
                    program[edit.statement] = _compile(self._tree.body[edit.statement])
            self._script.guard.call("import", self._execute, program)
            return True
        return False

    def _execute(self, program: list[CodeType]) -> None:
        for statement in program:
            exec(statement, self._namespace)

    def _tick(self) -> bool:
        self._ticks += 1
        if self._ticks > self._deadline:
            raise _Spent
        return True

    @contextmanager
    def _standing_in(self) -> Iterator[None]:
        """Send the Guard's calls to the mutant that is loaded. Nothing that a mutant does may cost the worker."""
        guard, original, notes = self._script.guard, self._script.namespace, self._pair.module.notes
        guarded, seconds, true_notes = guard.call, self._pair.task.settings.max_call_seconds / 2, set(notes)

        def bounded(function: Callable[..., Any], *arguments: Any) -> Any:
            signal.setitimer(
                signal.ITIMER_REAL, min(seconds, 2)
            )  # for what no tick sees, such as a huge product
            try:
                return function(*arguments)
            except MemoryError:  # the Guard would end the worker
                self._budget = 0
                raise _Spent from None
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)

        def call(name: str, function: Callable[..., Any], *arguments: Any) -> Any:
            self._ticks += _CALL
            stand_in = self._namespace.get(name) if function is original.get(name) else function
            return guarded(name, bounded, stand_in, *arguments)

        def give_up(*_: object) -> None:
            self._budget = self._deadline = self._allowance = 0
            raise _Spent

        handler = signal.signal(signal.SIGALRM, give_up)
        vars(guard)["call"] = call
        try:
            yield
        finally:
            del vars(guard)["call"]
            signal.signal(signal.SIGALRM, handler)
            notes &= true_notes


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
