"""What the code of a class shows without being run."""

import dis
import inspect
from collections.abc import Iterable
from functools import cached_property
from types import CodeType
from typing import Any


def names_in(kind: type, method: str) -> set[str]:
    """The attributes that a method mentions, or a method that it calls."""
    names = [method]
    for name in names:
        for code in _code_of(kind, [name]):
            names += [each for each in code.co_names if each not in names]
    return set(names)


def texts_in(kind: type, method: str) -> set[str]:
    """The strings that it spells out, or a method that it calls."""
    constants = [each for code in _code_of(kind, names_in(kind, method)) for each in code.co_consts]
    parts = (part for each in constants for part in (each if isinstance(each, tuple) else [each]))
    return {part for part in parts if isinstance(part, str)}


def can_refuse(kind: type, method: str) -> bool:
    """Whether it has a `raise` or an `assert`, beyond the usual one that its space `contains` the action."""
    raises = sum(step.opname == "RAISE_VARARGS" for step in _instructions(kind, method))
    return raises > ("contains" in names_in(kind, method))


def assigned_in(kind: type, method: str) -> set[str]:
    """The attributes that it sets on any object, or that a method which it calls sets."""
    return {step.argval for step in _instructions(kind, method) if step.opname == "STORE_ATTR"}


def is_computed(env: Any, name: str) -> bool:
    member = inspect.getattr_static(env, name)
    return isinstance(member, property | cached_property) or callable(member)


def arity(env: Any, name: str) -> int | None:
    """0 for an attribute or a method that takes nothing, 1 for one that takes a player, and None for any other."""
    required = required_by(env, name)
    return len(required) if not required or (len(required) == 1 and "player" in required[0]) else None


def takes_player(env: Any, name: str) -> bool:
    """Whether a method can be given one, even if it need not be."""
    method = inspect.getattr_static(env, name, None)
    return inspect.isfunction(method) and any(
        "player" in each for each in [*inspect.signature(method).parameters][1:2]
    )


def required_by(env: Any, name: str) -> tuple[str, ...]:
    """The parameters that a method must be given."""
    if not inspect.isfunction(method := inspect.getattr_static(env, name, None)):
        return ()
    return method.__code__.co_varnames[1 : method.__code__.co_argcount - len(method.__defaults__ or ())]


def _instructions(kind: type, method: str) -> list[dis.Instruction]:
    return [step for code in _code_of(kind, names_in(kind, method)) for step in dis.get_instructions(code)]


def _code_of(kind: type, methods: Iterable[str]) -> list[CodeType]:
    """With the functions and comprehensions inside them."""
    codes = [code for name in methods if (code := getattr(getattr(kind, name, None), "__code__", None))]
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
    return codes
