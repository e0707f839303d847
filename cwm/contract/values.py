"""Turning whatever rules give into plain data, to compare it and to show it."""

import ast
import math
import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property
from numbers import Integral, Real
from types import MemberDescriptorType
from typing import Any, TypeVar

from cwm.contract.errors import SetupError

Item = TypeVar("Item")


class Stateless:
    """An object that holds nothing of a game, so that it is never copied, compared or looked into."""

    def __deepcopy__(self, memo: object = None) -> "Stateless":
        return self

    __copy__ = __deepcopy__

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


def remembered(function: Callable[[Any], Item]) -> Callable[[Any], Item]:
    """Cache a function of a class."""
    return cache(function)


def is_array(value: Any) -> bool:
    """Whether a value is one of NumPy's arrays or scalars, without importing NumPy."""
    return hasattr(type(value), "__array_interface__") and hasattr(type(value), "tolist")


def offset_of(view: Any, array: Any) -> int:
    """In bytes, how far into the cells of an array a view begins."""
    return int(view.__array_interface__["data"][0] - array.__array_interface__["data"][0])


@remembered
def slots_of(kind: type) -> list[Any]:
    """The descriptors of a class's `__slots__`, and of its bases'."""
    fields = (field for base in kind.__mro__ if "__slots__" in vars(base) for field in vars(base).values())
    return [field for field in fields if isinstance(field, MemberDescriptorType)]


@remembered
def cached_names(kind: type) -> set[str]:
    """The attributes that a class's cached properties add to an object when they are first read."""
    return {
        name
        for base in kind.__mro__
        for name, field in vars(base).items()
        if isinstance(field, cached_property)
    }


def attributes(value: Any) -> dict[str, Any]:
    """An object's own attributes, whether they are in its dict or in its slots."""
    found = dict(getattr(value, "__dict__", ()))
    for slot in slots_of(type(value)):
        with suppress(AttributeError):
            found[slot.__name__] = slot.__get__(value)
    return found


def is_default(table: object, item: object) -> bool:
    """Whether an item is what a `defaultdict` puts under a key that is only read."""
    if isinstance(table, defaultdict) and table.default_factory:
        with suppress(Exception):
            return type(item) is type(default := table.default_factory()) and bool(item == default)
    return False


def plain(value: Any, within: tuple[int, ...] = ()) -> Any:
    """The value as lists, dicts, strings, None and finite numbers, which JSON can hold."""
    if type(value) is str:
        return value.encode(errors="backslashreplace").decode()
    if value is None or type(value) is bool or (type(value) is int and abs(value) < 2**63):
        return value
    if is_array(value):
        value = value.tolist()
    if isinstance(value, str):  # such as a member of an Enum of strings
        return plain(str.__str__(value))
    if isinstance(value, Integral):
        return int(value) if abs(int(value)) < 2**63 else hex(int(value))
    if isinstance(value, Real):
        return float(value) if math.isfinite(value) else repr(float(value))
    if id(value) in within or len(within) > 100:  # it holds itself, or has no bottom
        return "..."
    within = (*within, id(value))
    if isinstance(value, Mapping):
        entries = (entry for entry in value.items() if not is_default(value, entry[1]))
        return {_plain_key(key): plain(item, within) for key, item in entries}
    if isinstance(value, list | tuple | deque):
        return [plain(item, within) for item in value]
    if isinstance(value, Set):
        return sorted((plain(item, within) for item in value), key=repr)
    if not isinstance(value, Enum | Stateless) and not callable(value) and (fields := attributes(value)):
        cached = cached_names(type(value))
        return {
            type(value).__name__: plain({name: fields[name] for name in fields if name not in cached}, within)
        }
    return plain(re.sub(r" at 0x[0-9a-f]+|cwm_rules_\d+\.", "", repr(value)))  # each import has another name


def _plain_key(key: Any) -> int | str:
    shown = plain(key)
    return shown if type(shown) in (int, str) else repr(shown)


def frozen(value: Any) -> Hashable:
    """Plain data as nested tuples, whatever the order of its dicts."""
    if isinstance(value, dict):
        return ("dict", *sorted(((key, frozen(item)) for key, item in value.items()), key=repr))
    if isinstance(value, list):
        return tuple(map(frozen, value))
    return int(value) if type(value) is bool else value


def in_natural_order(actions: Iterable[Any]) -> list[Any]:
    """As a person would list them, with "a2" before "a10"."""
    return sorted(actions, key=natural_key)


def natural_key(action: Any) -> tuple[bool, Any]:
    if type(action) is str:
        return True, re.sub(r"\d+", lambda digits: digits[0].zfill(20), action)
    return False, action


def brief(value: Any, width: int = 160) -> str:
    """Plain data on one line, cut to a width."""
    return cut(repr(value), width)


def cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def read_call(text: str) -> tuple[str, list[Any], dict[str, Any]]:
    """The name, arguments and keywords in a text such as "Othello(6, passes=True)". Nothing is run."""
    with suppress(SyntaxError, ValueError, TypeError):
        match ast.parse(text.strip() + "()" * ("(" not in text), mode="eval").body:
            case ast.Call(ast.Name() | ast.Attribute() as name, arguments, keywords):
                named = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in keywords}
                return ast.unparse(name), list(map(ast.literal_eval, arguments)), named
    raise SetupError(
        f"cannot read {text!r}: write a name and any constant arguments, as in Name(6, komi=0.5)"
    )


def spread(items: Sequence[Item], count: int) -> list[Item]:
    """At most so many of some items, evenly spaced."""
    return list(items[:: (len(items) - 1) // count + 1]) if items else []


def ranking(payoffs: Iterable[float]) -> list[int]:
    """For each player, how many others are paid less."""
    paid = list(payoffs)
    return [sum(other < payoff - 1e-9 for other in paid) for payoff in paid]


def leaves(value: Any, place: str = "") -> Iterator[tuple[str, Any]]:
    """The numbers and texts in plain data, each with its place, such as "['hand'][0]"."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{place}[{key!r}]")
    else:
        yield place, value
