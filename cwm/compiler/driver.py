"""Sample, compile, compare, adopt."""

import ctypes
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from types import FunctionType
from typing import Any

from cwm.compiler import link, units
from cwm.compiler.boundary import Limits
from cwm.compiler.emit import Program, TooLarge
from cwm.compiler.prelude import step
from cwm.compiler.samples import Bench, Sample, limits_of
from cwm.compiler.source import Unsupported, definition_of
from cwm.compiler.values import Const, Dyn, Scope, Value, ints
from cwm.contract import abi
from cwm.contract.engine import Engine

_FUNCTIONS = ("apply_action", "is_terminal", "returns", "legal_actions", "observation", "infer_states")
_SAMPLES = 50
#: The share of the samples that native code may leave to CPython.
_TOLERATED = 0.05
_STACK = 20_000


def accelerate(engine: Engine, functions: Mapping[str, Callable[..., Any]], *, probes: bool = False) -> None:
    """Put an engine for the board dialect on native code, or else give it the reason why not.

    With `probes`, `engine.owner` shows which of the module's code has run.
    """
    interpreted = engine.interpreted
    try:
        bench = Bench(engine)
        samples = list(bench.play(_SAMPLES))
        compiled = Compiled(engine, functions, limits_of(samples, engine.capacity), probes=probes)
        reason = compiled.objection(bench, [*samples, *bench.play(_SAMPLES)])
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
        self, engine: Engine, functions: Mapping[str, Callable[..., Any]], limits: Limits, *, probes: bool
    ) -> None:
        program = Program({} if probes else None, facts={Limits: limits})
        arguments: dict[str, Value] = {name: Const(functions.get(name)) for name in _FUNCTIONS}
        arguments |= dict.fromkeys(("source", "action", "target", "answer", "flags"), Dyn(ints()))
        for function in functions.values():
            if isinstance(function := getattr(function, "__func__", function), FunctionType):
                with suppress(Unsupported):
                    program.entries.add(definition_of(function))
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + _STACK)
        try:
            emitted = units.start(program, Scope(definition_of(step.step), 0, None, step.step), arguments)
        finally:
            sys.setrecursionlimit(limit)
        self._engine, self._image, self._cached = engine, program.image, program.cached
        self._reasons = list(program.reasons)
        self._ask, self._callback = abi.Step(engine.fallback), abi.Step(self._fall_back)
        self.code = link.Code(program, emitted, ctypes.cast(self._callback, ctypes.c_void_p).value or 0)
        #: A byte for each probe, which is set once it has been passed.
        self.probes = self.code.probes
        #: For each probe, the lines of the statements that have run if it is set.
        self.probe_lines = [lines for _, lines in (program.probes or {}).values()]

    def objection(self, bench: Bench, samples: list[Sample]) -> str | None:
        """Why this code should not be used, going by some samples."""
        given_up: Counter[int] = Counter()
        differs = False
        for sample in samples:
            code = bench.replay(self.code.attempt, sample)
            if code == link.ANSWERED:
                differs |= bench.outcome(sample.flags) != sample.outcome
            elif sample.outcome:
                given_up[code] += 1
        if given_up.total() > _TOLERATED * len(samples):
            code = max(given_up, key=lambda code: (not self._reasons[code].startswith("line"), given_up[code]))
            lined = [code for code in given_up if self._reasons[code].startswith("line")]
            return self._reasons[max(lined, key=given_up.__getitem__, default=code)] or "an operation that only CPython can follow"
        if where := self._image.changed():
            return f"{where} changes during play"
        return "native code and CPython disagree on a sampled state" if differs else None

    def _fall_back(self, *arguments: int) -> int:
        """Ask CPython, and retire if it may have changed what native code takes for constant."""
        status = int(self._ask(*arguments))
        if not self.code.retired[0]:
            try:
                where = self._image.changed()
            except Exception:  # reading an attribute can run the module's code
                where = "a global"
            reason = f"{where} changes during play" if where else self._cached if status == abi.OK else None
            if reason:
                self.code.retired[0] = 1
                self._engine.interpret(reason)
        return status
