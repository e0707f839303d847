"""The draws of `random` and `numpy.random` whose outcomes can be listed, with the libraries' own signatures.

A method gives NotImplemented for a call that has to be sampled.
"""

import operator
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import comb, prod
from random import Random
from typing import Any

import numpy as np

from cwm.loader.tape import MOST_OUTCOMES, Tape
from cwm.loader.uniform import Uniform


class Draws:
    def __init__(self, tape: Tape) -> None:
        self._tape = tape

    def _take(
        self, items: Sequence[Any], count: int = 1, weights: Any = None, *, replace: bool = True
    ) -> Any:
        if len(items) > MOST_OUTCOMES:
            return NotImplemented
        return [items[place] for place in self._tape.pick(items, count, weights, replace=replace)]

    def _one(self, items: Sequence[Any]) -> Any:
        return NotImplemented if len(items[: MOST_OUTCOMES + 1]) > MOST_OUTCOMES else self._take(items)[0]

    def _between(self, low: float = 0.0, high: float = 1.0) -> Any:
        return Uniform.drawn_from(self._tape) * (high - low) + low


class PythonDraws(Draws):
    real = Random

    def random(self) -> Any:
        return self._between()

    def uniform(self, a: float, b: float) -> Any:
        return self._between(a, b)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> Any:
        return self._one(range(start) if stop is None else range(start, stop, step))

    def randint(self, a: int, b: int) -> Any:
        return self._one(range(a, b + 1))

    def getrandbits(self, k: int) -> Any:
        return self._one(range(2**k))

    def choice(self, seq: Sequence[Any]) -> Any:
        if not len(seq):
            raise IndexError("Cannot choose from an empty sequence")
        return self._one([seq[place] for place in range(min(len(seq), MOST_OUTCOMES + 1))])

    def choices(self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> Any:
        if cum_weights is not None:
            weights = [high - low for low, high in pairwise([0, *cum_weights])]
        if weights is None:
            return self._take(population, k)
        return self._take(population, k, _as_bisected(shares) if min(shares := list(weights)) < 0 else shares)

    def sample(self, population: Any, k: int, *, counts: Any = None) -> Any:
        is_usual = counts is None and isinstance(population, Sequence) and k >= 0
        return self._take(population, k, replace=False) if is_usual else NotImplemented

    def shuffle(self, x: Any) -> Any:
        # The items of such an array are views, so swaps lose some.
        if isinstance(x, np.ndarray) and (x.ndim > 1 or x.dtype.names):
            for place in reversed(range(1, len(x))):
                other = self._one(range(place + 1))
                x[place], x[other] = x[other], x[place]
            return None
        if (order := self._take(x, len(x), replace=False)) is NotImplemented:
            return order
        for place, item in enumerate(order):
            x[place] = item
        return None


def _as_bisected(weights: list[float]) -> list[float]:
    """The weights that `random.choices` in effect draws with. It accepts a negative one, and searches their sums."""
    sums, shares = list(accumulate(weights)), [0.0] * len(weights)
    for low, high in pairwise(sorted({0, sums[-1], *(cut for cut in sums if 0 < cut < sums[-1])})):
        shares[bisect(sums, (low + high) / 2, 0, len(sums) - 1)] += high - low
    return shares


class NumPyDraws(Draws):
    """Those of a Generator."""

    real = staticmethod(np.random.default_rng)

    def random(self, size: Any = None, dtype: Any = None, out: Any = None) -> Any:
        return self.uniform(size=size) if out is None else NotImplemented

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        return self._between(float(low), float(high)) if _are_single(size, low, high) else NotImplemented

    def integers(
        self, low: Any, high: Any = None, size: Any = None, dtype: Any = np.int64, endpoint: bool = False
    ) -> Any:
        low, high = (0, low) if high is None else (low, high)
        if not _are_single(None, low, high) or high - low >= MOST_OUTCOMES:
            return NotImplemented
        return self.choice(np.arange(int(low), int(high) + endpoint).astype(dtype), size)

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        if not _are_single(None, n, p) or n >= MOST_OUTCOMES or not 0 <= p <= 1:
            return NotImplemented
        return self.choice(n + 1, size, p=[comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)])

    def choice(
        self,
        a: Any,
        size: Any = None,
        replace: bool = True,
        p: Any = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        items = np.asarray(a) if np.ndim(a) else range(operator.index(a))
        is_sound = p is None or (len(p) == len(items) and min(p) >= 0 and abs(sum(p) - 1) < 1e-8)
        if axis or len(items) > MOST_OUTCOMES or not is_sound or not (shuffle or replace):
            return NotImplemented
        shape = () if size is None else np.atleast_1d(size).tolist()
        places = self._tape.pick(_values(items), prod(shape), p, replace=replace)
        return items[places[0]] if size is None else np.asarray(items)[np.array(places, int).reshape(shape)]

    def permutation(self, x: Any, axis: int = 0) -> Any:
        return self.choice(x, len(x) if np.ndim(x) else x, replace=False, axis=axis)

    def shuffle(self, x: Any, axis: int = 0) -> Any:
        if not isinstance(x, np.ndarray):
            return PythonDraws(self._tape).shuffle(x)
        if (order := self.permutation(x, axis)) is NotImplemented:
            return order
        x[...] = order
        return None


class LegacyDraws(NumPyDraws):
    """Those of a RandomState, and of `numpy.random` itself."""

    real = staticmethod(np.random.RandomState)  # type: ignore[assignment]
    random_sample = sample = ranf = NumPyDraws.random

    def rand(self, *shape: int) -> Any:
        return self.uniform(size=shape or None)

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        drawn = self.integers(low, high, size, dtype)
        return int(drawn) if isinstance(drawn, np.integer) and dtype is int else drawn


def _are_single(size: Any, *numbers: Any) -> bool:
    return size is None and not any(map(np.ndim, numbers))


def _values(items: Any) -> Sequence[Any]:
    """The items of an array, or its rows, as plain values."""
    if not isinstance(items, np.ndarray):
        return list(items)
    return list(items.tolist()) if items.ndim == 1 else [tuple(row.ravel().tolist()) for row in items]
