"""Calling code that may do anything."""

import os
import re
import traceback
from collections.abc import Callable
from typing import Any

from cwm.contract.errors import Fault
from cwm.contract.trail import CALLER, CALLS, FUNCTION, FUNCTIONS, OUT_OF_MEMORY, Trail
from cwm.contract.values import plain

_NUMBERS = {name: number for number, name in enumerate(FUNCTIONS)}


class Guard:
    """Calls one module's functions, shows each call on the trail, and turns what they raise into a Fault."""

    def __init__(self, filename: str, trail: Trail, caller: int = 0) -> None:
        self.filename = filename
        self.trail = trail
        #: Who is called, as the trail tells it; 0 in the user's own process, where nobody watches.
        self.caller = caller

    def call(self, name: str, function: Callable[..., Any], *arguments: Any) -> Any:
        view = self.trail.view
        view[FUNCTION] = _NUMBERS[name]
        view[CALLS] += 1
        view[CALLER] = self.caller
        try:
            result = function(*arguments)
        except BaseException as error:
            if isinstance(error, MemoryError) and self.caller:
                os._exit(OUT_OF_MEMORY)  # with the call still on the trail, for the parent to read
            if isinstance(error, KeyboardInterrupt) and not self.caller:
                raise
            fault = self._fault(name, error)
            view[CALLER] = 0
            raise fault from None
        view[CALLER] = 0
        return result

    def _fault(self, name: str, error: BaseException) -> Fault:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == self.filename]
        raised = plain(_spelled(error)[:300])
        if isinstance(error, SystemExit):
            message = f"exits the process ({raised})"
        elif isinstance(error, RecursionError):
            message = "recurses without end (RecursionError)"
        elif isinstance(error, EOFError):
            message = f"waits for input ({raised})"
        else:
            message = f"raises {raised}"
        return Fault(name, "raises", message, got=raised, line=lines[-1] if lines else None)


def _spelled(error: BaseException) -> str:
    """An error as a traceback's last line, without the module's made-up name or any address in memory."""
    try:
        text = re.sub(r" at 0x[0-9a-f]+", "", str(error)[:1000]).strip()
    except BaseException:  # that too is the module's code
        text = ""
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
