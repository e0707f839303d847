"""Calls and replies as JSON. Nothing that a worker sends is ever unpickled."""

import traceback
from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name
from typing import Any, get_type_hints

import msgspec
from msgspec import Raw, Struct

from cwm.contract.errors import CwmError


class Job(Struct):
    """A call of one of our functions. Its first parameter is supplied by the worker, and is not listed."""

    function: str
    arguments: list[Raw]


class Reply(Struct):
    value: Raw = Raw(b"null")
    error: str | None = None


_hints = cache(get_type_hints)


def encode(function: Callable[..., Any], *arguments: Any) -> bytes:
    """The job that calls a module-level function, whose annotations say how to read its arguments."""
    name = f"{function.__module__}:{function.__name__}"
    return msgspec.json.encode(Job(name, [Raw(msgspec.json.encode(argument)) for argument in arguments]))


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
        reply = Reply(error=str(error))
    except Exception:
        reply = Reply(error=f"internal error in a worker, which is a bug in cwm:\n{traceback.format_exc()}")
    return msgspec.json.encode(reply)


def decode(function: Callable[..., Any], message: bytes) -> Any:
    """The value in the reply to a job of this function."""
    reply = msgspec.json.decode(message, type=Reply)
    if reply.error is not None:
        raise CwmError(reply.error)
    return result(function, reply.value)


def result(function: Callable[..., Any], value: Raw) -> Any:
    """A function's result, read by its annotation."""
    return msgspec.json.decode(value, type=_hints(function)["return"])
