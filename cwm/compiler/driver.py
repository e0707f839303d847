"""Sample, compile, compare, adopt."""

import ctypes
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from enum import Enum
from functools import partial
from types import FunctionType, SimpleNamespace

from cwm.compiler.calling import units
from cwm.compiler.emitting.compilation import Compilation
from cwm.compiler.errors import TOLERATED, TooLarge, Unsupported
from cwm.compiler.inference.kinds import ints
from cwm.compiler.inference.values import Const, Dyn, Operand
from cwm.compiler.linking import link
from cwm.compiler.linking.runtime import ANSWERED
from cwm.compiler.operations import caches
from cwm.compiler.operations.records import OUTGROWN
from cwm.compiler.prelude.steps import carried, flat
from cwm.compiler.reading import portraits
from cwm.compiler.reading.definitions import definition_of
from cwm.compiler.states.boards import BoardLimits
from cwm.compiler.states.codec import StateCodec
from cwm.compiler.states.layout import StateLayout
from cwm.compiler.syntax.walker import Walker
from cwm.compiler.tables.lookups import LookupTable
from cwm.compiler.tables.pool import StringPool
from cwm.compiler.trials import SampledStep, Stepper, limits_of
from cwm.contract import abi
from cwm.contract.engine import Engine
from cwm.contract.facts import facts_of
from cwm.contract.garbage import collected_later
from cwm.contract.rules import VALUE, Compilable, text_of

_SAMPLES = 50
_DISAGREES = "native code and CPython disagree on a sampled state"
_STACK = 20_000


def accelerate(engine: Engine, subject: Compilable, *, probes: bool = False, flat_only: bool = False) -> None:
    """Put an engine on native code, or else give it the reason why not.

    With `probes`, `engine.owner` shows which of the module's code has run. With `flat_only`, any state but a flat
    board is left to CPython.
    """
    interpreted, rules = engine.interpreted, engine.rules
    engine.compile = partial(accelerate, subject=subject, probes=probes, flat_only=flat_only)
    if rules.valued and rules.value_function:
        subject = replace(subject, functions={**subject.functions, VALUE: rules.value_function})
    boards = [rules.flatten(state) for game in facts_of(rules).samples for state in game.states]
    odd = sum(not board or not board[2] for board in boards)
    flat = rules.flatten(rules.initial_state()) is not None and (flat_only or odd <= TOLERATED * len(boards))
    try:
        compiled, reason = _compile(engine, subject, flat=flat, probes=probes)
    except Unsupported as error:
        reason = str(error)
    except (TooLarge, RecursionError):
        reason = "the module is too large to compile within ten seconds"
    except Exception as error:  # a slip of the compiler's must not cost the user their check
        reason = f"the compiler failed ({type(error).__name__}: {str(error)[:200]})"
    engine.interpreted = interpreted
    if reason:
        engine.write_with(None)
        engine.interpret(reason)
    else:
        compiled.probes[:] = 0
        engine.adopt(compiled.code.step, 0, compiled)


def _compile(
    engine: Engine, subject: Compilable, *, flat: bool, probes: bool
) -> tuple["Compiled", str | None]:
    first = list(Stepper(engine).play(_SAMPLES)) if flat else []
    limits = limits_of(first, engine.capacity) if flat else None
    for hopeful in (True, False):
        compiled, stepper = Compiled(engine, subject, limits, probes=probes, hopeful=hopeful), Stepper(engine)
        stepper.dice.seed(1)
        samples = first + list(stepper.play(_SAMPLES if flat else 2 * _SAMPLES))
        if not any(reason.endswith(OUTGROWN) for reason in compiled.trial(stepper, samples)):
            break
    return compiled, compiled.objection(stepper, samples)


@contextmanager
def _deep_stack() -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _STACK)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


class Compiled:
    """A module's native step. Without limits for a flat board, it also sets how the engine writes states."""

    def __init__(
        self,
        engine: Engine,
        subject: Compilable,
        limits: BoardLimits | None,
        *,
        probes: bool,
        hopeful: bool = True,
    ) -> None:
        program = Compilation({} if probes else None, hopeful, subject.filename, facts={BoardLimits: limits})
        self._engine, self._subject, self._image = engine, subject, program.image
        self._tuples = bool(engine.rules.own_actions)
        self._pool = program.facts[StringPool] = StringPool(program.image)
        self._pool.tables.update(
            codes=LookupTable(self._code),
            outcomes=LookupTable(partial(self._code, chance=True)),
            actions=LookupTable(self._action),
            labels=LookupTable(lambda word, _: self._pool.word(portraits.name_of(self._pool.thing(word)))),
            likenesses=(likenesses := LookupTable(lambda *_: len(likenesses))),
        )
        self._codec = None if limits else StateCodec(engine, subject, program)
        program.draws = bool(self._codec and self._codec.longest_way)
        program.facts[StateLayout] = self._codec and self._codec.states
        arguments: dict[str, Operand] = {"game": Const(self._game())}
        arguments |= dict.fromkeys(("source", "action", "target", "answer", "flags"), Dyn(ints()))
        for function in subject.functions.values():
            if isinstance(function := getattr(function, "__func__", function), FunctionType):
                with suppress(Unsupported):
                    program.entries.add(definition_of(function))
        with _deep_stack(), collected_later():
            emitted = units.start(Walker, program, flat.step if limits else carried.step, arguments)
        self._cached, self._recomputed = program.cached, program.recomputed
        self.reasons = list(program.reasons)
        self._ask, self._callback = abi.Step(engine.fallback), abi.Step(self._fall_back)
        self.code = link.MachineCode(
            program, emitted, ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        )
        #: A byte for each probe, which is set once it has been passed.
        self.probes = self.code.probes
        #: For each probe, the lines of the statements that have run if it is set.
        self.probe_lines = [lines for _, lines in (program.probes or {}).values()]
        engine.write_with(self._codec)

    def trial(self, stepper: Stepper, samples: list[SampledStep]) -> Counter[str]:
        """How often, and why, native code fails to answer a sample as CPython did."""
        failures: Counter[str] = Counter()
        for sample in samples:
            code = stepper.replay(self.code.attempt, sample)
            if code == ANSWERED and stepper.result(sample.flags) != sample.result:
                failures[_DISAGREES] += 1
            elif code != ANSWERED and sample.result:
                failures[self.reasons[code] or "an operation that only CPython can follow"] += 1
        return failures

    def objection(self, stepper: Stepper, samples: list[SampledStep]) -> str | None:
        """Why this code should not be used, going by some samples."""
        failures, changed = self.trial(stepper, samples), self._image.changed()
        if failures.total() - failures[_DISAGREES] > TOLERATED * len(samples):
            return max(failures, key=lambda reason: (reason.startswith("line"), failures[reason]))
        if changed or failures[_DISAGREES]:
            return f"{changed} changes during play" if changed else _DISAGREES
        if failures and self._cached:  # CPython may have changed it where native code gave up
            return self._cached
        return next((reason for cache, reason in self._recomputed.items() if caches.is_stale(cache)), None)

    def _game(self) -> SimpleNamespace:
        """All that the step takes as fixed."""
        rules, subject = self._engine.rules, self._subject
        game = SimpleNamespace(**subject.functions, players=len(rules.players))
        game.strings = "get_legal_actions" in subject.functions
        game.texts = game.strings and not subject.numbered
        game.legal_actions = subject.functions["get_legal_actions" if game.strings else "legal_actions"]
        game.views, game.sums = "infer_states" in subject.functions, subject.sums
        game.respelled, game.to_game = bool(subject.spell or subject.to_game), subject.to_game
        game.valued, game.horizon = rules.valued, subject.horizon
        game.own_forms, game.weighted = self._tuples, "get_chance_outcomes" in subject.functions
        game.members = any(isinstance(action, Enum) for action in rules.own_actions.values())
        if self._codec:
            game.capacity, game.bound = self._codec.states.capacity, self._codec.states.bound
            game.draws, game.longest_way = self._codec.longest_way > 0, self._codec.longest_way
        return game

    def _code(self, word: int, _hint: int, *, chance: bool = False) -> int:
        action, spell = self._pool.thing(word), self._subject.spell
        if spell and type(action) is tuple:
            self._engine.rules.own_actions.setdefault(text_of(action), action)
        name = text_of(action) if type(action) is tuple else action
        return self._engine.code(spell(name, chance) if spell else name)

    def _action(self, code: int, _hint: int) -> int:
        return self._pool.word(str.__str__(self._engine.action(code)))

    def _fall_back(self, *arguments: int) -> int:
        """Ask CPython, and retire if it may have changed what native code takes for constant."""
        status = int(self._ask(*arguments))
        if not self.code.retired[0]:
            try:
                where = self._image.changed()
            except BaseException:  # nothing can be raised through native code
                where = "a global"
            reason = f"{where} changes during play" if where else self._cached if status == abi.OK else None
            # It would take their codes for the actions.
            if self._engine.rules.own_actions and not self._tuples:
                reason = "an action is a tuple or a member of an Enum, and none that was sampled is"
            if reason:
                self.code.retired[0] = 1
                self._engine.interpret(reason)
        return status
