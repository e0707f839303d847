"""Trying a move, to see whether an object takes it."""

import dis
from collections.abc import Callable
from typing import Any

from cwm.contract.values import plain
from cwm.loader.generators import scripted
from cwm.loader.tape import Tape

REFUSALS = (ValueError, AssertionError)


def tried(function: Callable[..., Any], *arguments: Any) -> Any:
    """What a call gives, or None if it refuses. Its draws are no moves of chance."""
    try:
        with scripted(Tape()):
            return function(*arguments)
    except REFUSALS as error:
        if is_refusal(error):
            return None
        raise


def is_refusal(error: Any) -> bool:
    """Whether it comes from a `raise` or an `assert`, and so is meant."""
    last = error.__traceback__ if isinstance(error, REFUSALS) else None
    while last and last.tb_next:
        last = last.tb_next
    return last is not None and dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"


def look_alike(first: Any, second: Any) -> bool:
    return bool(plain(first) == plain(second))
