"""Calls and replies as JSON. Nothing that a worker sends is ever unpickled."""

import traceback
from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name
from typing import Any, Literal, get_type_hints

import msgspec
from msgspec import Raw, Struct

from cwm.contract import errors
from cwm.contract.errors import CwmError
from cwm.contract.trail import Route
from cwm.contract.values import plain

Loss = Literal["timeout", "memory", "crash"]
Attachments = tuple[tuple[str, bytes], ...]
#: What a line from a worker starts with if it is no reply, but a text for which the worker wants machine code.
CODE_WANTED = b"?"
#: How often a worker may ask, since each time starts the clock of its time limit again. It then makes its own code.
MOST_PROGRAMS = 16


class Job(Struct, omit_defaults=True):
    """A call of one of our functions. Its first parameter is supplied by the worker, and is not listed."""

    function: str
    arguments: list[Raw]
    #: In a set-up job: a function that the fork server calls first, to load what a confined worker could not.
    preload: str = ""
    #: In a set-up job: the name and content of each file that the worker is to have a copy of.
    attachments: Attachments = ()


class Death(Struct):
    """How a worker was lost, and where its trail stood."""

    kind: Loss
    message: str
    caller: int
    function: str
    route: Route


class Reply(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """What came of a job: a value, an error or a death."""

    value: Raw = Raw(b"null")
    error: str | None = None
    #: The class of the error, among those that cross from a worker.
    error_type: str | None = None
    death: Death | None = None
    #: The layers of confinement that the worker lacked.
    unconfined: tuple[str, ...] = ()


_ERROR_TYPES: dict[str | None, type[CwmError]] = {
    kind.__name__: kind for kind in (errors.SetupError, errors.UnmatchedActions, errors.NativeDiffers)
}
_hints = cache(get_type_hints)


def encode(
    function: Callable[..., Any], *arguments: Any, preload: str = "", attachments: Attachments = ()
) -> bytes:
    """The job that calls a module-level function, whose annotations say how to read its arguments."""
    name = f"{function.__module__}:{function.__name__}"
    encoded = [Raw(msgspec.json.encode(argument)) for argument in arguments]
    return msgspec.json.encode(Job(name, encoded, preload, attachments))


def perform(message: bytes, first: Any) -> Any:
    """Do a job in this process."""
    job = msgspec.json.decode(message, type=Job)
    function = resolve_name(job.function)
    hints = [hint for name, hint in _hints(function).items() if name != "return"][1:]
    arguments = [msgspec.json.decode(raw, type=hint) for raw, hint in zip(job.arguments, hints, strict=False)]
    return function(first, *arguments)


def answer(message: bytes, first: Any) -> bytes:
    """Do a job, and give its reply."""
    try:
        reply = Reply(Raw(msgspec.json.encode(perform(message, first))))
    except MemoryError:
        raise
    except CwmError as error:
        reply = Reply(error=plain(str(error)), error_type=type(error).__name__)
    except Exception:
        problem = f"internal error in a worker, which is a bug in cwm:\n{traceback.format_exc()}"
        reply = Reply(error=plain(problem))
    return msgspec.json.encode(reply)


def error_in(reply: Reply) -> CwmError:
    return _ERROR_TYPES.get(reply.error_type, CwmError)(reply.error)


def result(function: Callable[..., Any], value: Raw) -> Any:
    """A function's result, read by its annotation."""
    return msgspec.json.decode(value, type=_hints(function)["return"])
