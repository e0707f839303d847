"""Calling code that may do anything."""

import os
import re
import traceback
from collections.abc import Callable
from typing import Any

from cwm.contract.errors import Fault, fault_of
from cwm.contract.finding import Premise
from cwm.contract.snapshot import Snapshot
from cwm.contract.trail import CALLER, CALLS, FUNCTION, FUNCTIONS, OUT_OF_MEMORY, Trail
from cwm.contract.values import brief, plain

_FUNCTION_NUMBERS = {name: number for number, name in enumerate(FUNCTIONS)}
_CONFINED_IMPORTS = (
    "Confinement allows only installed packages, and Python files that an import statement names: "
    "install it, put it beside the module, or give its folder with --path DIR"
)


class Guard:
    """Calls one module's functions, shows each call on the trail, and turns what they raise into a Fault."""

    def __init__(self, filename: str, trail: Trail, side: int = 0) -> None:
        self.filename, self.trail, self.side = filename, trail, side
        self.fault = fault_of(side)
        #: The harmless departures from the contract that calls have shown.
        self.notes: set[str] = set()
        #: What they have shown that stands in the way of a proof.
        self.doubts: dict[Premise, str] = {}
        #: Called after each call that returns.
        self.after_call: Callable[[], None] | None = None

    def call(self, name: str, function: Callable[..., Any], *arguments: Any) -> Any:
        view = self.trail.view
        view[FUNCTION] = _FUNCTION_NUMBERS[name]
        view[CALLS] += 1
        view[CALLER] = self.side
        try:
            result = function(*arguments)
        except BaseException as error:
            if isinstance(error, MemoryError) and self.side:
                os._exit(OUT_OF_MEMORY)  # with the call still on the trail, for the parent to read
            if isinstance(error, KeyboardInterrupt) and not self.side:
                raise
            fault = self._raised(name, error)
            view[CALLER] = 0
            raise fault from None
        view[CALLER] = 0
        if self.after_call:
            self.after_call()
        return result

    def ask(self, name: str, function: Callable[..., Any], before: Snapshot, subject: Any, *rest: Any) -> Any:
        """Call a function that must leave its first argument as the snapshot has it. A change is undone."""
        try:
            answer = self.call(name, function, subject, *rest)
        except Fault:
            before.restore()
            raise
        if not before.changed():
            if before.grew:
                self.doubts.setdefault(
                    "purity", f"{name} adds keys to a defaultdict in its state by reading it."
                )
            return answer
        left = plain(subject)
        before.restore()
        raise self.fault(name, "mutates", f"changes its argument{_change(plain(subject), left)}", got=left)

    def _raised(self, name: str, error: BaseException) -> Fault:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == self.filename]
        raised = plain(_last_line(error)[:300])
        if isinstance(error, SystemExit):
            message = f"exits the process ({raised})"
        elif isinstance(error, RecursionError):
            message = "recurses without end (RecursionError)"
        elif isinstance(error, EOFError):
            message = f"waits for input ({raised})"
        elif self.side and isinstance(error, ModuleNotFoundError):
            message = f"raises {raised}. {_CONFINED_IMPORTS}"
        else:
            message = f"raises {raised}"
        return self.fault(name, "raises", message, got=raised, line=lines[-1] if lines else None)


def _change(old: Any, new: Any) -> str:
    for key in old | new if isinstance(old, dict) else ():
        if old.get(key, ...) != new.get(key, ...):
            return f": state[{key!r}] was {brief(old.get(key), 60)} and is left as {brief(new.get(key), 60)}"
    return ""


def _last_line(error: BaseException) -> str:
    """An error as the last line of a traceback, without the module's made-up name or any address in memory."""
    try:
        text = re.sub(r" at 0x[0-9a-f]+", "", str(error)[:1000]).strip()
    except BaseException:  # that too is the module's code
        text = ""
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
