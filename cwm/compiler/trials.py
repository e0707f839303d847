"""Steps of random games, as CPython answers them: what native code is compiled for, and then held to."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from random import Random

import numpy as np

from cwm.compiler.inference.kinds import ints
from cwm.compiler.states.boards import BoardLimits
from cwm.contract import abi
from cwm.contract.engine import Engine
from cwm.contract.errors import Fault
from cwm.contract.trail import DEPTH, Route

_MOST_GAMES = 20


@dataclass(frozen=True)
class StepResult:
    """All that a step has defined."""

    state: tuple[int, ...]
    mover: int
    actions: tuple[int, ...]
    payoffs: tuple[int, ...]
    #: Chance's weights, or the distinct digests of views.
    extras: tuple[int, ...]


@dataclass(frozen=True)
class SampledStep:
    state: tuple[int, ...]
    action: int
    flags: int
    #: None if the rules are at fault.
    result: StepResult | None


class Stepper:
    """Room to take single steps in."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.dice = engine, Random(0)
        self.row = np.zeros(engine.width, np.int64)
        self.answer = np.empty(abi.ANSWER_WORDS, np.int64)

    def take(self, step: int, action: int, flags: int) -> int:
        row = self.row.ctypes.data
        return int(abi.Step(step)(self.engine.context, row, action, row, self.answer.ctypes.data, flags))

    def replay(self, step: int, sample: SampledStep) -> int:
        self.row[: len(sample.state)] = sample.state
        return self.take(step, sample.action, sample.flags)

    def state(self) -> tuple[int, ...]:
        return tuple(self.row[: abi.CELLS + self.row[abi.LENGTH]].tolist())

    def result(self, flags: int) -> StepResult:
        mover, count, views, *payoffs = self.answer[: abi.PAYOFFS + len(self.engine.rules.players)].tolist()
        extra = count if mover == abi.CHANCE else views if flags & abi.VIEWS else 0
        listed = self.answer[abi.ACTIONS : abi.ACTIONS + count + extra].tolist()
        valued = self.engine.rules.valued and mover >= 0
        paid = tuple(payoffs) if mover == abi.OVER or flags & abi.AUDIT or valued else ()
        extras = tuple(listed[count:] if mover == abi.CHANCE else sorted(set(listed[count:])))
        actions = sorted(listed[:count]) if flags & abi.UNSORTED and mover != abi.CHANCE else listed[:count]
        return StepResult(self.state(), mover, tuple(actions), paid, extras)

    def play(self, steps: int) -> Iterator[SampledStep]:
        """At least some steps, and the rest of the last game within reason."""
        try:
            deals = self.engine.rules.initial_states()
        except Fault:
            return
        views = self.engine.rules.inference == "states" and not self.engine.codec
        kinds = cycle([0, abi.UNSORTED, abi.AUDIT, abi.AUDIT | abi.EARLY | abi.VIEWS * views])
        left, trail = steps, (rules := self.engine.rules).trail
        for _ in range(_MOST_GAMES):
            trail.follow(Route(deal := self.dice.randrange(len(deals))))
            self.engine.put(deals[deal], self.row)
            choices: tuple[int, ...] = (abi.STAY,)
            while choices and left > -2 * steps and trail.view[DEPTH] < trail.limit:
                if (action := self.dice.choice(choices)) != abi.STAY:
                    trail.push(action)
                is_drawn = (
                    self.row[abi.HELD] and rules.drawn_at(self.engine.get(self.row.ctypes.data)) is not None
                )
                sample = self._sample(action, next(kinds))
                choices, left = sample.result.actions if sample.result else (), left - (not is_drawn)
                if not is_drawn:  # such as a shuffle before the first move
                    yield sample
            if left <= 0:
                return

    def _sample(self, action: int, flags: int) -> SampledStep:
        state = self.state()
        if self.take(self.engine.fallback, action, flags) == abi.OK:
            return SampledStep(state, action, flags, self.result(flags))
        if not isinstance(error := self.engine.error(), Exception):
            raise error
        return SampledStep(state, action, flags, None)


def limits_of(samples: list[SampledStep], capacity: int) -> BoardLimits:
    """Limits that hold the sampled states, with room to spare."""
    states = [sample.state for sample in samples] + [
        sample.result.state for sample in samples if sample.result
    ]
    states = [state for state in states if not state[abi.HELD]]
    lengths = {state[abi.LENGTH] for state in states}
    players = [1, 2, *(state[abi.PLAYER] for state in states)]
    small = all(abs(cell) < 2**20 for state in states for cell in state[abi.CELLS :])
    largest = 2**30 if small else 2**62 - 1
    return BoardLimits(
        lengths=ints(*lengths, *lengths) if len(lengths) == 1 else ints(0, capacity),
        cells=ints(-largest, largest),
        players=ints(min(players), max(players)),
    )
