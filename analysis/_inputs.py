"""Checks on the numbers that callers pass."""

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cwm.contract.errors import CwmError


class ImpossibleInput(CwmError, ValueError):
    """An argument that the method has no answer for."""


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """A finite number from `low` to `high`."""
    if not isinstance(value, Real | np.bool_) or not math.isfinite(value):
        raise ImpossibleInput(f"{name} must be a finite number, not {value!r}")
    if not low <= float(value) <= high:
        limits = f"at least {low}" if high == math.inf else f"from {low} to {high}"
        raise ImpossibleInput(f"{name} must be {limits}, not {value}")
    return float(value)


def whole(name: str, value: object, low: int = 0, high: float = math.inf) -> int:
    """A whole number from `low` to `high`. 1e6 counts as one."""
    checked = number(name, value, low, high)
    if not checked.is_integer():
        raise ImpossibleInput(f"{name} must be a whole number, not {value}")
    return value if type(value) is int else int(checked)


def fraction(name: str, value: object) -> float:
    """A number strictly between 0 and 1."""
    checked = number(name, value)
    if not 0 < checked < 1:
        raise ImpossibleInput(f"{name} must be above 0 and below 1, not {value}")
    return checked


def tail(confidence: float) -> float:
    """The chance of error that a two-sided interval allows on each side."""
    return (1 - fraction("confidence", confidence)) / 2


def numbers(
    name: str, values: ArrayLike, low: float = -math.inf, high: float = math.inf
) -> NDArray[np.float64]:
    """A flat array of one or more finite numbers from `low` to `high`."""
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ImpossibleInput(f"{name} must be a list or array of numbers: {error}") from None
    if array.ndim != 1 or not array.size:
        raise ImpossibleInput(
            f"{name} must be a flat list of one or more numbers, not of shape {array.shape}"
        )
    for extreme in array.min(), array.max():
        number(f"each of the {name}", float(extreme), low, high)
    return array
