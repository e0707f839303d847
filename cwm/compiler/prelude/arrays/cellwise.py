"""What some ufuncs do to the plain numbers in cells."""

import math
from collections.abc import Callable
from typing import Any

from cwm.compiler.primitives.control import give_up


def _least(a, b):
    return a if a < b else _either_of(a, b) if a == b else b


def _most(a, b):
    return a if a > b else _either_of(a, b) if a == b else b


def _either_of(a, b):
    """Which of 0.0 and -0.0 NumPy takes depends on the processor."""
    return a if not isinstance(a, float) or is_minus_zero(a) == is_minus_zero(b) else give_up()


def _whole(rounded, number):
    return rounded if rounded or not isinstance(number, float) else 0.0 * number


def _power(base, exponent):
    return base**exponent if isinstance(base, int) and exponent >= 0 else give_up("this power of NumPy's")


OPERATIONS: dict[str, Callable[..., Any]] = {
    "neg": lambda number: -number,
    "pos": lambda number: number,
    "invert": lambda number: ~number,
    "abs": lambda number: abs(number),
    "sign": lambda number: (number > 0) - (number < 0),
    "square": lambda number: number * number,
    "sqrt": lambda number: math.sqrt(number),
    "floor": lambda number: _whole(math.floor(number), number),
    "ceil": lambda number: _whole(math.ceil(number), number),
    "min": _least,
    "max": _most,
    "pow": _power,
}


def is_minus_zero(number):
    return not number and math.copysign(1, number) < 0
