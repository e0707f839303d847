"""Trying a move, to see whether an object takes it."""

import dis
from collections.abc import Callable
from typing import Any

from cwm.contract.values import plain
from cwm.loader.generators import scripted
from cwm.loader.tape import Tape

REFUSALS = (ValueError, AssertionError)
_MOST_TRIALS = 24


def holds_in_a_trial(test: Callable[..., bool], *arguments: Any) -> bool:
    """Whether a test holds and does not refuse, for some outcome of its draws. Those are no moves of chance."""
    for seed in range(_MOST_TRIALS):
        try:
            with scripted(tape := Tape(seed=seed)):
                if test(*arguments):
                    return True
        except REFUSALS as error:
            if not is_refusal(error):
                raise
        if not tape.taken:
            break
    return False


def is_refusal(error: Any) -> bool:
    """Whether it comes from a `raise` or an `assert`, and so is meant."""
    last = error.__traceback__ if isinstance(error, REFUSALS) else None
    while last and last.tb_next:
        last = last.tb_next
    return last is not None and dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"


def look_alike(first: Any, second: Any) -> bool:
    return bool(plain(first) == plain(second))
