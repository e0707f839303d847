"""Sample, compile, compare, adopt."""

import ctypes
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from types import FunctionType, SimpleNamespace
from typing import Any

from cwm.compiler import caches, link, units
from cwm.compiler.boundary import Limits
from cwm.compiler.emit import OUTGROWN, Program, TooLarge
from cwm.compiler.pool import Pool
from cwm.compiler.prelude import step
from cwm.compiler.runtime import ANSWERED
from cwm.compiler.samples import Bench, Sample, limits_of
from cwm.compiler.source import Unsupported, definition_of
from cwm.compiler.values import Const, Dyn, Value, ints
from cwm.contract import abi
from cwm.contract.engine import Engine

_SAMPLES = 50
#: The share of the samples that native code may leave to CPython.
_TOLERATED = 0.05
_DISAGREES = "native code and CPython disagree on a sampled state"
_STACK = 20_000


def accelerate(engine: Engine, functions: Mapping[str, Callable[..., Any]], *, probes: bool = False) -> None:
    """Put an engine for the board dialect on native code, or else give it the reason why not.

    With `probes`, `engine.owner` shows which of the module's code has run.
    """
    interpreted = engine.interpreted
    try:
        bench = Bench(engine)
        samples = list(bench.play(_SAMPLES))
        build = partial(Compiled, engine, functions, limits_of(samples, engine.capacity), probes=probes)
        compiled = build(hopeful=True)
        samples += bench.play(_SAMPLES)
        if any(reason.endswith(OUTGROWN) for reason in compiled.trial(bench, samples)):
            compiled = build(hopeful=False)
        reason = compiled.objection(bench, samples)
    except (TooLarge, RecursionError):
        reason = "the module is too large or too intricate to compile"
    except Exception as error:  # a slip of the compiler's must not cost the user their check
        reason = f"the compiler failed ({type(error).__name__}: {str(error)[:200]})"
    engine.interpreted = interpreted
    if reason:
        engine.interpret(reason)
    else:
        compiled.probes[:] = 0
        engine.adopt(compiled.code.step, 0, compiled)


class Compiled:
    """A module's native step."""

    def __init__(
        self,
        engine: Engine,
        functions: Mapping[str, Callable[..., Any]],
        limits: Limits,
        *,
        probes: bool,
        hopeful: bool = True,
    ) -> None:
        program = Program({} if probes else None, hopeful, facts={Limits: limits})
        program.facts[Pool] = Pool(program.image)
        game = SimpleNamespace(**functions, views="infer_states" in functions)
        game.strings, game.respelled, game.to_game = False, False, None
        arguments: dict[str, Value] = {"game": Const(game)}
        arguments |= dict.fromkeys(("source", "action", "target", "answer", "flags"), Dyn(ints()))
        for function in functions.values():
            if isinstance(function := getattr(function, "__func__", function), FunctionType):
                with suppress(Unsupported):
                    program.entries.add(definition_of(function))
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + _STACK)
        try:
            emitted = units.start(program, step.step, arguments)
        finally:
            sys.setrecursionlimit(limit)
        self._engine, self._image, self._cached = engine, program.image, program.cached
        self._recomputed = program.recomputed
        self.reasons = list(program.reasons)
        self._ask, self._callback = abi.Step(engine.fallback), abi.Step(self._fall_back)
        self.code = link.Code(program, emitted, ctypes.cast(self._callback, ctypes.c_void_p).value or 0)
        #: A byte for each probe, which is set once it has been passed.
        self.probes = self.code.probes
        #: For each probe, the lines of the statements that have run if it is set.
        self.probe_lines = [lines for _, lines in (program.probes or {}).values()]

    def trial(self, bench: Bench, samples: list[Sample]) -> Counter[str]:
        """How often, and why, native code fails to answer a sample as CPython did."""
        failures: Counter[str] = Counter()
        for sample in samples:
            code = bench.replay(self.code.attempt, sample)
            if code == ANSWERED and bench.outcome(sample.flags) != sample.outcome:
                failures[_DISAGREES] += 1
            elif code != ANSWERED and sample.outcome:
                failures[self.reasons[code] or "an operation that only CPython can follow"] += 1
        return failures

    def objection(self, bench: Bench, samples: list[Sample]) -> str | None:
        """Why this code should not be used, going by some samples."""
        failures, changed = self.trial(bench, samples), self._image.changed()
        if failures.total() - failures[_DISAGREES] > _TOLERATED * len(samples):
            return max(failures, key=lambda reason: (reason.startswith("line"), failures[reason]))
        if changed or failures[_DISAGREES]:
            return f"{changed} changes during play" if changed else _DISAGREES
        if failures and self._cached:  # CPython may have changed it where native code gave up
            return self._cached
        return next((reason for cache, reason in self._recomputed.items() if caches.is_stale(cache)), None)

    def _fall_back(self, *arguments: int) -> int:
        """Ask CPython, and retire if it may have changed what native code takes for constant."""
        status = int(self._ask(*arguments))
        if not self.code.retired[0]:
            try:
                where = self._image.changed()
            except BaseException:  # nothing can be raised through native code
                where = "a global"
            reason = f"{where} changes during play" if where else self._cached if status == abi.OK else None
            if reason:
                self.code.retired[0] = 1
                self._engine.interpret(reason)
        return status
