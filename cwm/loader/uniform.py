"""A uniform random number that is only drawn as far as the code asks about it."""

import math
import operator
from collections.abc import Callable, Iterable
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np

from cwm.loader.tape import MOST_OUTCOMES, Tape, Urn

#: A share of an interval that is this small is a rounding error, as at the end of a running sum of odds.
_SLIVER = 1e-12
#: The functions of NumPy's that keep the odds exact.
_COMPARISONS = (np.less, np.less_equal, np.greater, np.greater_equal)
_ROUNDINGS: dict[Any, Any] = {np.floor: math.floor, np.ceil: math.ceil, np.trunc: int, np.rint: round}
_SCALINGS: dict[Any, Any] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
}


class _Interval:
    """What is known of a number from 0 to 1."""

    def __init__(self, tape: Tape) -> None:
        self._tape: Tape | None = tape
        self.low, self.high = 0.0, 1.0
        tape.held.add(self)

    def narrow(self, cuts: Iterable[float], name: Callable[[float], str]) -> None:
        """Draw which of the parts between some cuts it is in. A part is named by a number in it."""
        if self._tape:
            edges = sorted([self.low, self.high, *(cut for cut in cuts if self.low < cut < self.high)])
            least = _SLIVER * (self.high - self.low)
            parts = {
                name((low + high) / 2): (low, high) for low, high in pairwise(edges) if high - low > least
            }
            [drawn] = self._tape.draw(Urn({part: high - low for part, (low, high) in parts.items()}))
            self.low, self.high = parts[drawn]

    def pin(self) -> None:
        if self._tape:
            self.low = self.high = self._tape.sample().uniform(self.low, self.high)
            self._tape = None


def _pinned(operation: Any, *, reflected: bool = False) -> Callable[..., Any]:
    if reflected:
        return lambda self, other: operation(other, float(self))
    return lambda self, *others: operation(float(self), *others)


def _comparing(operation: Callable[[Any, Any], Any]) -> Callable[["Uniform", Any], Any]:
    return lambda self, other: operation(self.placed_among(other), other)


class Uniform:
    """Comparing or rounding it is a draw with exact odds. Any other use samples it."""

    def __init__(self, interval: _Interval, factor: float = 1.0, offset: float = 0.0) -> None:
        self._interval, self._factor, self._offset = interval, factor, offset

    @classmethod
    def drawn_from(cls, tape: Tape) -> "Uniform":
        return cls(_Interval(tape))

    def placed_among(self, bounds: Any) -> float:
        """A float that compares with a number, or with each of an array, as this does."""
        if isinstance(bounds, Real):
            return self._cut([bound := float(bounds)], lambda value: "low" if value < bound else "high")
        if not isinstance(bounds, np.ndarray):
            return float(self)
        cuts = np.sort(bounds.ravel())
        return self._cut(np.unique(cuts).tolist(), lambda value: str(cuts.searchsorted(value)))

    def _rounded(self, rounding: Callable[[float], int], shift: float = 0) -> int:
        low, high = sorted((self._at(self._interval.low), self._at(self._interval.high)))
        if high - low > MOST_OUTCOMES:
            return rounding(float(self))
        cuts = (whole + shift for whole in range(math.floor(low), math.ceil(high) + 1))
        distinct = [cut for cut in cuts if rounding(cut - 0.25) != rounding(cut + 0.25)]
        return rounding(self._cut(distinct, lambda value: str(rounding(value))))

    def _cut(self, cuts: list[float], name: Callable[[float], str]) -> float:
        interval = self._interval
        interval.narrow(((cut - self._offset) / self._factor for cut in cuts), lambda at: name(self._at(at)))
        return self._at((interval.low + interval.high) / 2)

    def _at(self, share: float) -> float:
        return self._offset + self._factor * share

    def __float__(self) -> float:
        self._interval.pin()
        return self._at(self._interval.low)

    def __array_ufunc__(self, function: Any, method: str, *operands: Any, **named: Any) -> Any:
        others, is_plain = [each for each in operands if each is not self], method == "__call__" and not named
        if is_plain and function in _ROUNDINGS:
            return np.float64(_ROUNDINGS[function](self))
        if is_plain and others and function in _COMPARISONS:
            bounds = np.asarray(others[0]) if np.ndim(others[0]) else float(others[0])
            return function(*(self.placed_among(bounds) if each is self else each for each in operands))
        if is_plain and others and function in _SCALINGS and np.ndim(others[0]) == 0:
            return _SCALINGS[function](*(each if each is self else float(each) for each in operands))
        numbers = (float(each) if isinstance(each, Uniform) else each for each in operands)
        return getattr(function, method)(*numbers, **named)

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, int | float) or not other:
            return float(self) * other
        return Uniform(self._interval, self._factor * other, self._offset * other)

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, int | float):
            return float(self) + other
        return Uniform(self._interval, self._factor, self._offset + other)

    def __truediv__(self, other: Any) -> Any:
        return self * (1 / other)

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __int__(self) -> int:
        return self._rounded(int)

    def __floor__(self) -> int:
        return self._rounded(math.floor)

    def __ceil__(self) -> int:
        return self._rounded(math.ceil)

    def __round__(self, digits: int | None = None) -> float:
        return self._rounded(round, 0.5) if digits is None else round(self * 10**digits) / 10.0**digits

    __rmul__, __radd__, __trunc__ = __mul__, __add__, __int__
    __lt__, __le__, __gt__, __ge__ = map(_comparing, (operator.lt, operator.le, operator.gt, operator.ge))
    __eq__, __hash__, __repr__, __format__ = map(_pinned, (operator.eq, hash, repr, format))
    __abs__, __pow__, __mod__, __floordiv__ = map(_pinned, (abs, pow, operator.mod, operator.floordiv))
    __rtruediv__, __rpow__ = _pinned(operator.truediv, reflected=True), _pinned(pow, reflected=True)

    def __deepcopy__(self, memo: object) -> float:
        return float(self)
