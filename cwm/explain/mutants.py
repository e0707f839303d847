"""Putting edited copies of a module to its trials: which wrong answers does an edit mend, and what does it break?

The idea is that of MUSE (Moon, Kim, Kim and Yoo, 2014). A copy ticks at each call and each turn of a loop, so that
one which never ends is stopped at the same point on every machine.
"""

import __future__

import ast
import re
import signal
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from types import CodeType
from typing import Any, NoReturn

from cwm.compare.authority import examine
from cwm.contract.errors import Fault
from cwm.contract.rules import State
from cwm.contract.trail import Route
from cwm.contract.values import plain
from cwm.dialects.common.adapters import innermost
from cwm.explain.edits import Candidate
from cwm.explain.trials import Stop, Trial, Trials

_TICK = "__cwm_tick__"
#: In seconds of work: a tick, compiling a character, and running a statement on import.
_A_TICK, _A_CHARACTER, _A_STATEMENT = 0.3e-6, 2e-6, 5e-6
#: The ticks that any call may take, and that the unedited module's import may.
_FEW_TICKS, _MOST_TICKS = 10_000, 2_000_000
_ENOUGH_BROKEN = 3


class _Runaway(BaseException):
    """It is no Exception, so that the module's own handlers seldom catch it."""


class Mutants:
    """Loads edited copies of a module, which answer in its place through its own Guard."""

    def __init__(self, trials: Trials, on_import: set[int]) -> None:
        """`on_import` has the statements that may run on import, and so bear on every trial."""
        self._trials, self._script, self._meter = trials, trials.script, trials.meter
        self._on_import, self._lines = on_import, self._script.code.split("\n")
        self._program = list(map(_compile, _parse(self._script.code)))
        #: Whether a copy can take the module's states, which it cannot if they hold its classes.
        self._shares = trials.pair.same_layout or not re.search(
            r"\bclass |object\(|Enum\(", self._script.code
        )
        self._namespace: dict[str, Any] = {}
        self._statement, self._states, self._deals = 0, dict[int, State](), list[State]()
        #: The ticks that a call may take, and those that the running one has.
        self._allowance, self._ticks, self._ran_away = _MOST_TICKS, 0, False
        before = self._meter.spent
        with self.loaded(None):
            ticks = (self._meter.spent - before + 10 * self._meter.step) / _A_TICK
        self._allowance = _FEW_TICKS + 3 * int(ticks)

    @contextmanager
    def loaded(self, candidate: Candidate | None) -> Iterator[None]:
        """Stand in for the module. A copy that does not load, or has run away, fails every question."""
        script, program = self._script, list(self._program)
        self._statement, self._states, self._deals = candidate.statement if candidate else 0, {}, []
        self._namespace, self._ran_away = {}, False
        self._meter.spent += _A_STATEMENT * len(program)
        functions = vars(innermost(self._trials.pair.module))["functions"]
        original, notes, guarded = dict(functions), set(script.guard.notes), script.guard.call
        vars(script.guard)["call"] = partial(self._stand_in, guarded)
        handler = signal.signal(signal.SIGALRM, self._stop)
        try:
            with suppress(Fault, SyntaxError, RecursionError, ValueError):
                if candidate:
                    program[candidate.top] = _compile(self._edited(candidate))
                self._namespace = script.guard.call("import", script.copy, program, {_TICK: self._tick})
            functions |= {name: self._namespace.get(name) for name in functions}
            yield
        finally:
            signal.signal(signal.SIGALRM, handler)
            del vars(script.guard)["call"]
            functions |= original
            script.guard.notes &= notes

    def changes(self, trial: Trial) -> bool:
        return bool(self._answer(trial) != trial.answer)

    def mends(self, trial: Trial) -> bool | None:
        """Whether the copy is right where the module is wrong. None if it only fails, or answers as before."""
        answer = self._answer(trial)
        if answer == trial.answer or isinstance(answer, str):
            return None
        position = trial.stop.position
        mine = position.mine._replace(state=self._state(trial.stop))
        with suppress(Exception):  # a mutant's answers can be of any shape
            return trial.method not in self._trials.wrong_methods(position._replace(mine=mine), trial.action)
        return None

    def breaks(self, passing: list[Trial]) -> tuple[float, int]:
        """Roughly the share of right answers that the copy changes, and how many more that may have been luck."""
        broken = lucky = asked = 0
        for trial in passing:
            asked += 1
            if self.changes(trial):
                lucky += (was_lucky := self._was_lucky(trial.stop))
                broken += not was_lucky
            if broken == _ENOUGH_BROKEN:
                break
        return broken / max(asked, 1), lucky

    def reach(self, games: list[Route]) -> float:
        """The share of some games that the copy gets through before it goes wrong."""
        right = 0
        for game in games:
            with suppress(Exception):
                witness = examine(self._trials.pair, game)
                right += len(witness.route.steps) if witness else len(game.steps) + 1
        self._meter.count(6 * right)
        return right / sum(len(game.steps) + 1 for game in games) if games else 1

    def _was_lucky(self, stop: Stop) -> bool:
        """Whether a right answer came from a state that was spoilt by a fault which the copy mends."""
        with suppress(Exception):
            mended = stop.behind and self.mends(stop.behind)
            return bool(mended) and plain(self._state(stop)) != plain(stop.position.mine.state)
        return False

    def _edited(self, candidate: Candidate) -> ast.stmt:
        """The top-level statement that an edit is in."""
        top, edit = self._script.tree.body[candidate.top], candidate.edit
        first = min(node.lineno for node in (top, *getattr(top, "decorator_list", ())))
        lines = *self._lines[first - 1 : edit.line - 1], edit.new, *self._lines[edit.line : top.end_lineno]
        self._meter.spent += _A_CHARACTER * sum(map(len, lines))
        [statement] = _parse("\n".join(lines))
        return statement

    def _answer(self, trial: Trial) -> Any:
        if not self._namespace or self._ran_away:
            return "fails"
        if self._statement not in trial.lines and not self._spoils(trial.stop):
            return trial.answer
        with suppress(Exception):
            return self._trials.answer(self._state(trial.stop), trial.method, trial.action)
        return "fails"

    def _spoils(self, stop: Stop) -> bool:
        return self._statement in stop.way or self._statement in self._on_import

    def _state(self, stop: Stop) -> State:
        """The copy's state at a position: the module's, as far as the edit cannot have changed it."""
        pair, moves = self._trials.pair, list[Stop]()
        while id(stop) not in self._states:
            mine = stop.position.mine
            if pair.same_layout or (self._shares and not self._spoils(stop)):
                self._states[id(stop)] = mine.state
            elif stop.before is None:
                self._states[id(stop)] = self._deal(mine.state)
            else:
                moves.append(stop)
                stop = stop.before
        state = self._states[id(stop)]
        for stop in reversed(moves):
            self._meter.count(1)
            assert stop.position.mine.action is not None
            state = self._states[id(stop)] = pair.module.apply_action(state, stop.position.mine.action)
        return state

    def _deal(self, deal: State) -> State:
        """The copy's own form of one of the module's deals."""
        module, keys = self._trials.pair.module, self._trials.deals
        own, opening = innermost(module), module.opening(deal) or []
        if not self._deals:
            self._meter.count(len(keys) / 4)
            self._deals = own.initial_states()
        if keys[1:] and module.key(deal) not in keys:  # a recorded game may start anywhere
            return deal
        state = self._deals[keys.index(module.key(deal)) if keys[1:] else 0]
        for action in opening:
            state = own.apply_action(state, action)
        return state

    def _stand_in(self, guarded: Callable[..., Any], name: str, function: Any, *rest: Any) -> Any:
        """A timer ends what no tick sees, such as a huge product, before the parent would end the worker."""
        if function is self._script.namespace.get(name):
            function = self._namespace.get(name, function)

        def bounded() -> Any:
            signal.setitimer(signal.ITIMER_REAL, min(self._trials.pair.settings.max_call_seconds / 2, 2))
            try:
                return function(*rest)
            except MemoryError:  # for which the Guard would end the worker
                self._stop()
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
                self._meter.spent += self._ticks * _A_TICK
                self._ticks = 0

        return guarded(name, bounded)

    def _tick(self) -> bool:
        self._ticks += 1
        if self._ticks > self._allowance:
            self._ran_away = True
            raise _Runaway
        return True

    def _stop(self, *_: object) -> NoReturn:
        self._ticks, self._ran_away = _MOST_TICKS, True
        raise _Runaway


def _parse(code: str) -> list[ast.stmt]:
    """The statements, with their ticks."""
    with warnings.catch_warnings(action="ignore"):
        tree, tick = ast.parse(code), ast.parse(f"{_TICK}()", mode="eval").body
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.For | ast.While | ast.FunctionDef):
            node.body.insert(0, ast.copy_location(ast.Expr(tick), tick))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, tick)
    return tree.body


def _compile(statement: ast.stmt) -> CodeType:
    """A statement at a time, so that a copy compiles only the one that it edits."""
    flags = __future__.annotations.compiler_flag
    with warnings.catch_warnings(action="ignore"):
        program: CodeType = compile(ast.Module([statement], []), "<mutant>", "exec", flags)
    return program
