"""Having CPython answer a fixed share of a compiled module's steps as well, wherever they are taken."""

import ctypes
from typing import Any

import numpy as np

from cwm.contract import abi
from cwm.contract.engine import engine_of
from cwm.contract.native import call, step_function, words
from cwm.pairing.sides import Loaded

#: One step in so many is answered twice. A prime, so that it keeps no beat with the length of games.
_EVERY = 16_381
# The words of the sampling step's context.
_LEFT, _STEP, _CONTEXT, _TWICE = range(4)


@step_function
def _sampling_step(context: int, source: int, action: int, target: int, answer: int, flags: int) -> int:
    own = words(context)
    own[_LEFT] -= 1
    step = own[_STEP] if own[_LEFT] else own[_TWICE]
    return call(step, own[_CONTEXT], source, action, target, answer, flags)


class SecondOpinion:
    """Stands between an engine and its compiled step."""

    def __init__(self, loaded: Loaded) -> None:
        self._loaded, engine = loaded, engine_of(loaded.rules)
        #: Whether the two have ever answered differently.
        self.differed = False
        self._native, self._python = abi.Step(engine.step), abi.Step(engine.fallback)
        self._twice = abi.Step(self._ask_both)
        self._row, self._answer = np.zeros(engine.width, np.int64), np.zeros(abi.ANSWER_WORDS, np.int64)
        self._context = np.array([_EVERY, engine.step, engine.context, abi.address_of(self._twice)], np.int64)
        engine.step, engine.context = _sampling_step.address, self._context.ctypes.data

    def rewind(self) -> None:
        """Count afresh, so that the same steps of a job are taken whatever came before it."""
        self._context[_LEFT] = _EVERY

    def _ask_both(self, context: int, source: int, action: int, target: int, answer: int, flags: int) -> int:
        self.rewind()
        row, second = self._row.ctypes.data, self._answer.ctypes.data
        marks = self._loaded.probes()[0]
        unmarked = marks.copy()  # the hunt steers by the lines that run, and must not notice this
        answered = self._python(0, source, action, row, second, flags) == abi.OK
        marks[:] = unmarked
        status: int = self._native(context, source, action, target, answer, flags)
        if answered != (status == abi.OK):
            self.differed = True
        elif answered:
            self.differed |= self._gist(row, second, flags) != self._gist(target, answer, flags)
        return status

    def _gist(self, state: int, answer: int, flags: int) -> list[Any]:
        rules = self._loaded.rules
        told = np.ctypeslib.as_array((ctypes.c_int64 * abi.ANSWER_WORDS).from_address(answer))
        mover, count = told[abi.MOVER], told[abi.COUNT]
        paid = len(rules.players) * (mover == abi.OVER or bool(flags & abi.AUDIT))
        actions, rest = told[abi.ACTIONS : abi.ACTIONS + count].tolist(), told[abi.ACTIONS + count :]
        return [
            rules.key(engine_of(rules).get(state)),
            mover,
            told[abi.PAYOFFS : abi.PAYOFFS + paid].view(np.float64).tolist(),
            sorted(actions) if flags & abi.UNSORTED and mover != abi.CHANCE else actions,
            rest[: count * (mover == abi.CHANCE)].view(np.float64).tolist(),
            set(rest[: told[abi.VIEW_COUNT] * (mover >= 0 and bool(flags & abi.VIEWS))].tolist()),
        ]
