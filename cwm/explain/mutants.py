"""Putting edited copies of a module to its trials: which wrong answers does an edit mend, and what does it break?

The idea is that of MUSE (Moon, Kim, Kim and Yoo, 2014). A copy ticks at each call and each turn of a loop, so that
one which never ends is stopped at the same point on every machine.
"""

import __future__

import ast
import signal
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from functools import partial
from types import CodeType
from typing import Any, NoReturn

from cwm.compare.authority import Position, examine
from cwm.contract.errors import Fault
from cwm.contract.facts import facts_of
from cwm.contract.parts import Path, counterparts, within
from cwm.contract.rules import State
from cwm.contract.trail import Route
from cwm.dialects.common.adapters import innermost
from cwm.explain.edits import Candidate
from cwm.explain.fields import can_be_carried, data_of, namespaces, state_with
from cwm.explain.lines import on_import, statements
from cwm.explain.trials import MOVE, Answer, Stop, Trial, Trials

_TICK, _FILES = "__cwm_tick__", "__cwm_files__"
#: In seconds of work: a tick, compiling a character, and running a statement on import.
_A_TICK, _A_CHARACTER, _A_STATEMENT = 0.3e-6, 2e-6, 5e-6
#: The ticks that any call may take, and that the unedited module's import may.
_FEW_TICKS, _MOST_TICKS = 10_000, 2_000_000
_ENROLLING = ast.parse(f"{_FILES}[__name__] = globals()").body[0]


class _Runaway(BaseException):
    """It is no Exception, so that the module's own handlers seldom catch it."""


class Mutants:
    """Loads edited copies of a module, which answer in its place through its own Guard."""

    def __init__(self, trials: Trials) -> None:
        self._trials, self._script, self._meter = trials, trials.script, trials.meter
        tree, self._lines = self._script.tree, self._script.code.split("\n")
        #: The statements that may run on import, and so bear on every trial.
        self._on_import = set(on_import(tree, {one.lineno: 1 for one in statements(tree)}))
        self._program = list(map(_compile, _parse(self._script.code)))
        self._meter.spent += _A_CHARACTER * len(self._script.code)
        states = [state for game in facts_of(trials.pair.module).samples[:3] for state in game.states[-2:]]
        held = (value for state in states for value in within(data_of(state)))
        #: Whether the module's states hold none of its own classes, so that a copy can take them as they are.
        self._shares = trials.pair.same_layout or (
            not trials.pair.module.is_environment
            and not any(self._script.defines(value) or type(value) is object for value in held)
        )
        #: Whether they can be put in a copy's classes. If not, the copy plays each game from its start.
        self._carries = self._shares or (not trials.pair.module.may_draw and all(map(can_be_carried, states)))
        self._namespace: dict[str, Any] = {}
        #: The names of each of the copy's files.
        self._files: dict[str, dict[str, Any]] = {}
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
        self._namespace, self._files, self._ran_away = {}, {}, False
        self._meter.spent += _A_STATEMENT * len(program)
        functions = vars(innermost(self._trials.pair.module))["functions"]
        original, notes, guarded = dict(functions), set(script.guard.notes), script.guard.call
        vars(script.guard)["call"] = partial(self._stand_in, guarded)
        handler = signal.signal(signal.SIGALRM, self._stop)
        try:
            with suppress(Fault, SyntaxError, RecursionError, ValueError):
                if candidate:
                    program[candidate.top] = _compile(self._edited(candidate))
                names = {_TICK: self._tick, _FILES: self._files}
                self._namespace = script.guard.call("import", script.copy, program, names)
            functions |= {name: self._namespace.get(name) for name in functions}
            yield
        finally:
            signal.signal(signal.SIGALRM, handler)
            del vars(script.guard)["call"]
            functions |= original
            script.guard.notes &= notes

    def bears_on(self, trial: Trial) -> bool:
        """Whether the edited statement has any part in a trial."""
        return any(self._statement in lines for lines in (trial.lines, trial.way, self._on_import))

    def errors(self, trial: Trial) -> frozenset[Path] | None:
        """The parts of a trial that the copy gets wrong. None if it fails, where the module does not."""
        if not self._namespace or self._ran_away:
            return None
        if not self.bears_on(trial):
            return trial.errors
        with suppress(Exception):  # a copy's answers can be of any shape
            state = self._state_for(trial)
            answer = self._trials.answer(state, trial.method, trial.action)
            if answer == trial.answer and (trial.expected is not None or not trial.errors):
                return trial.errors
            has_lost_all = trial.method == MOVE and not answer and isinstance(trial.answer, dict)
            if not isinstance(answer, str) and not (has_lost_all and trial.answer):
                position = trial.position._replace(mine=trial.position.mine._replace(state=state))
                return self._trials.errors(trial, answer, position)
        return None

    def answer(self, trial: Trial) -> Answer | None:
        """The copy's answer, or None if it does not get as far."""
        with suppress(Exception):
            if self._namespace and not self._ran_away:
                return self._trials.answer(self._state_for(trial), trial.method, trial.action)
        return None

    def reach(self, games: list[Route]) -> float:
        """The share of some games that the copy gets through before it goes wrong."""
        right = 0
        for game in games:
            with suppress(Exception):
                witness = examine(self._trials.pair, game)
                right += len(witness.route.steps) if witness else len(game.steps) + 1
        self._meter.count(6 * right)
        return right / sum(len(game.steps) + 1 for game in games) if games else 1

    def _edited(self, candidate: Candidate) -> ast.stmt:
        """The top-level statement that an edit is in."""
        top, edit = self._script.tree.body[candidate.top], candidate.edit
        first = min(node.lineno for node in (top, *getattr(top, "decorator_list", ())))
        lines = *self._lines[first - 1 : edit.line - 1], edit.new, *self._lines[edit.line : top.end_lineno]
        self._meter.spent += _A_CHARACTER * sum(map(len, lines))
        [statement] = _parse("\n".join(lines))
        return statement

    def state(self, stop: Stop) -> State:
        """The copy's state at a position: the module's, as far as the edit cannot have changed it."""
        pair, moves = self._trials.pair, list[Stop]()
        while id(stop) not in self._states:
            is_spoilt = self._statement in stop.way or self._statement in self._on_import
            if pair.same_layout or (self._carries and not is_spoilt):
                self._states[id(stop)] = self._carried(stop.position.mine.state)
            elif stop.before is None:
                self._states[id(stop)] = self._deal(stop.position.mine.state)
            else:
                moves.append(stop)
                stop = stop.before
        state = self._states[id(stop)]
        for stop in reversed(moves):
            self._meter.count(1)
            assert stop.position.mine.action is not None
            state = self._states[id(stop)] = pair.module.apply_action(state, stop.position.mine.action)
        return state

    def _state_for(self, trial: Trial) -> State:
        """The same, or for a local trial, with the game's values in every linked field."""
        stop = trial.stop
        if not trial.is_local:
            return self.state(stop)
        if self._carries:
            return self._carried(stop.repaired.mine.state)
        fields, (mine, truth) = self._trials.fields, stop.position
        position = Position(mine._replace(state=self.state(stop)), truth)
        astray = fields.astray(position)  # none in the middle of a call, whose state cannot be rebuilt
        return (fields.repaired(position, astray) if astray else position).mine.state

    def _carried(self, state: State) -> State:
        """One of the module's states, in the copy's classes."""
        if self._shares:
            return state
        self._meter.count(1)
        memo = counterparts(namespaces(self._script), self._files.values())
        return state_with(state, deepcopy(data_of(state), memo))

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
        program: CodeType = compile(ast.Module([statement, _ENROLLING], []), "<mutant>", "exec", flags)
    return program
