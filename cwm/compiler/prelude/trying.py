"""Trying a move, for an environment that does not list its actions."""

from enum import Enum

import numpy as np

from cwm.compiler.prelude.draws import tape
from cwm.compiler.primitives.control import Meant, by_kind, give_up
from cwm.compiler.primitives.markers import replaces
from cwm.loader import trying

_SCALARS = (int, float, str, np.generic, type(None))


@replaces(trying.holds_in_a_trial)
def holds_in_a_trial(test, *arguments):
    """A draw while the tape is paused gives up, so one trial is all."""
    place = tape.pause()
    try:
        holds = test(*arguments)
    except Meant:
        holds = False
    except Exception:
        give_up()
    tape.resume(place)
    return holds


@replaces(trying.look_alike)
def look_alike(first, second):
    return by_kind(first, lambda one: by_kind(second, lambda other: _look_alike(one, other)))


def _look_alike(first, second):
    if first is None or second is None:
        return first is second
    if isinstance(first, Enum) or isinstance(second, Enum):
        return first is second if type(first) is type(second) else give_up()
    if isinstance(first, _SCALARS) and isinstance(second, _SCALARS):
        return bool(_number(first) == _number(second))
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        return np.array_equal(first, second) if first.size and first.dtype == second.dtype else give_up()
    if isinstance(first, (list, tuple)) and isinstance(second, (list, tuple)):
        return len(first) == len(second) and all(look_alike(a, b) for a, b in zip(first, second, strict=True))
    if type(first) is dict and type(second) is dict and list(first) == list(second):
        return all(look_alike(first[key], second[key]) for key in first)
    return give_up("an observation that only CPython can compare")


def _number(value):
    return value.item() if isinstance(value, np.generic) else value
