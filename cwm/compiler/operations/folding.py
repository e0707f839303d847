"""Working out what is constant while compiling."""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.values import Const, Operand

IMMUTABLE_SCALARS = (int, bool, float, str, type(None), range)

_LARGEST_FOLD = 1 << 14


def is_immutable(thing: Any) -> bool:
    if type(thing) in (tuple, frozenset):
        return all(map(is_immutable, thing))
    return type(thing) in IMMUTABLE_SCALARS


def fold(function: Callable[..., Any], *values: Operand) -> Const | None:
    """The result of a pure function of immutable constants, if it is immutable too."""
    things = [value.value for value in values if isinstance(value, Const) and is_immutable(value.value)]
    if len(things) == len(values):
        with suppress(Exception):
            if is_immutable(result := function(*things)) and sys.getsizeof(result) < _LARGEST_FOLD:
                return Const(result)
    return None


def known(value: Operand) -> Any:
    if not isinstance(value, Const):
        raise Unsupported("a class, name or format that is not known in advance")
    return value.value
