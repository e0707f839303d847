"""Intervals for the mean of values in [0, 1], by betting.

The hedged capital process of Waudby-Smith and Ramdas, "Estimating means of bounded random variables by
betting" (2024). Against each candidate mean m, a gambler bets that the next value will be above m. If m is
the mean, the bets are fair, and the chance that the capital ever grows by 1 / alpha is at most alpha. So a
rich gambler rules m out. The upper limit is the lower limit of 1 - value.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cwm.analysis._inputs import ImpossibleInput, number, numbers, tail
from cwm.analysis.intervals import Interval, around

#: The most of the capital that one bet may lose, for a fixed count and for a sequence.
_FIXED_STAKE, _SEQUENCE_STAKE = 0.9, 2 / 3
#: The means that a sequence bets against. Its limits are rounded outward to these.
_STEPS = 4000
_CANDIDATES = np.arange(1, _STEPS + 1) / _STEPS
_LARGEST_BETS = _SEQUENCE_STAKE / _CANDIDATES


def betting_interval(values: ArrayLike, confidence: float = 0.95) -> Interval:
    """The interval for a number of values that was fixed beforehand. Give them in the order drawn."""
    sample, goal = numbers("values", values, 0, 1), -math.log(tail(confidence))
    steps = np.arange(1, len(sample) + 1)
    means = (0.5 + sample.cumsum()) / (steps + 1)
    squares = (sample - means) ** 2
    variances_before = (0.25 + squares.cumsum() - squares) / steps
    bets = np.sqrt(2 * goal / (len(sample) * variances_before))
    return around(sample.mean(), _lower_limit(sample, bets, goal), 1 - _lower_limit(1 - sample, bets, goal))


def _lower_limit(sample: NDArray[np.float64], bets: NDArray[np.float64], goal: float) -> float:
    """The greatest mean that the bets rule out. The capital falls as the candidate rises."""

    def log_capital(candidate: float) -> NDArray[np.float64]:
        return np.log1p(np.minimum(bets, _FIXED_STAKE / candidate) * (sample - candidate)).cumsum()

    low, high = 0.0, float(sample.mean())
    if not high:
        return 0.0
    # The peak capital counts, unless it rules out the sample's own mean, as it may for sorted values.
    since = 0 if log_capital(high).max() < goal else -1
    for _ in range(24):
        middle = (low + high) / 2
        low, high = (middle, high) if log_capital(middle)[since:].max() >= goal else (low, middle)
    return low


class BettingSequence:
    """A confidence sequence: its intervals hold at all counts at once, so it may stop on what it sees."""

    def __init__(self, confidence: float = 0.95) -> None:
        self.count = 0
        self._goal = -math.log(tail(confidence))
        self._total = 0.0
        self._squares = 0.25
        self._log_capital = np.zeros((2, _STEPS))  # Bets on the value, and on 1 - value.

    def add(self, value: float) -> None:
        """Take the next value, from 0 to 1."""
        value = number("a value", value, 0, 1)
        self.count += 1
        bet = math.sqrt(2 * self._goal / (self._squares * math.log1p(self.count)))
        gains = np.array([[value], [1 - value]]) - _CANDIDATES
        self._log_capital += np.log1p(np.minimum(bet, _LARGEST_BETS) * gains)
        self._total += value
        self._squares += (value - (0.5 + self._total) / (self.count + 1)) ** 2

    @property
    def interval(self) -> Interval:
        """The mean of the values so far, and its limits."""
        if not self.count:
            raise ImpossibleInput("there is no interval before the first value")
        below, above = np.count_nonzero(self._log_capital >= self._goal, axis=1)
        return around(self._total / self.count, below / _STEPS, (_STEPS - above) / _STEPS)


def betting_sequence(values: ArrayLike, confidence: float = 0.95) -> Interval:
    """The confidence sequence after the last value. It holds whatever decided that this was the last."""
    sequence = BettingSequence(confidence)
    for value in numbers("values", values, 0, 1).tolist():
        sequence.add(value)
    return sequence.interval
