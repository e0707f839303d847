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
#: The most orders that a fixed sample is taken in, and about the most bets over all of them.
_ORDERS, _MOST_BETS = 32, 200_000
#: The means that a sequence bets against. Its limits are rounded outward to these.
_STEPS = 4000
_CANDIDATES = np.arange(1, _STEPS + 1) / _STEPS
_LARGEST_BETS = _SEQUENCE_STAKE / _CANDIDATES


def betting_interval(values: ArrayLike, confidence: float = 0.95) -> Interval:
    """The interval for a number of independent values that was fixed beforehand. Their order does not matter.

    A gambler's capital depends on the order, and a lucky start would make the interval lopsided. So the capital is
    averaged over many random orders, which is as fair as each of them.
    """
    sample, goal = np.sort(numbers("values", values, 0, 1)), -math.log(tail(confidence))
    orders = np.tile(sample, (min(max(_MOST_BETS // len(sample), 2), _ORDERS), 1))
    orders = np.random.default_rng(0).permuted(orders, axis=1)
    steps = np.arange(1, len(sample) + 1)
    squares = (orders - (0.5 + orders.cumsum(axis=1)) / (steps + 1)) ** 2
    variances_before = (0.25 + squares.cumsum(axis=1) - squares) / steps
    bets = np.sqrt(2 * goal / (len(sample) * variances_before))
    return around(sample.mean(), _lower_limit(orders, bets, goal), 1 - _lower_limit(1 - orders, bets, goal))


def _lower_limit(orders: NDArray[np.float64], bets: NDArray[np.float64], goal: float) -> float:
    """The greatest mean that the bets rule out. The capital falls as the candidate rises."""
    low, high = 0.0, float(orders[0].mean())
    for _ in range(24 if high else 0):
        middle = (low + high) / 2
        log_capitals = np.log1p(np.minimum(bets, _FIXED_STAKE / middle) * (orders - middle)).sum(axis=1)
        rich = np.logaddexp.reduce(log_capitals) - math.log(len(orders)) >= goal
        low, high = (middle, high) if rich else (low, middle)
    return low


class BettingSequence:
    """A confidence sequence: its intervals hold at all counts at once, so it may stop on what it sees."""

    def __init__(
        self, confidence: float = 0.95, horizon: int | None = None, precision: float | None = None
    ) -> None:
        """With a `horizon`, the interval is tighter near that count, and looser far beyond it.

        With a `precision`, it gets to twice that width as soon as it can, and never much narrower.
        """
        self.count, self._horizon = 0, horizon or math.inf
        self._precision = None if precision is None else number("precision", precision, 0, 1)
        self._goal = -math.log(tail(confidence))
        self._total = 0.0
        self._squares = 0.25
        self._log_capital = np.zeros((2, _STEPS))  # Bets on the value, and on 1 - value.

    def add(self, value: float) -> None:
        """Take the next value, from 0 to 1."""
        value = number("a value", value, 0, 1)
        self.count += 1
        gains = np.array([[value], [1 - value]]) - _CANDIDATES
        self._log_capital += np.log1p(np.minimum(self._bet(), _LARGEST_BETS) * gains)
        self._total += value
        self._squares += (value - (0.5 + self._total) / (self.count + 1)) ** 2

    def _bet(self) -> float:
        if self._precision:  # Kelly's bet against a mean that is so far from the truth
            return self._precision / (self._squares / self.count + self._precision**2)
        caution = min(math.log1p(self.count), max(self._horizon / self.count, 1))
        return math.sqrt(2 * self._goal / (self._squares * caution))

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
