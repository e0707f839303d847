"""Reading a state in full, so that a proof takes two states as one only if no code could tell them apart."""

from array import array
from collections import defaultdict, deque
from collections.abc import Hashable, Mapping
from enum import Enum
from types import BuiltinFunctionType, FunctionType, SimpleNamespace
from typing import Any

from cwm.contract.snapshot import ATOMS
from cwm.contract.values import Stateless, attributes, is_array, offset_of

_COLLECTIONS = (list, tuple, set, frozenset, deque, bytearray, array)
#: The flag of a class that is written in C.
_IMMUTABLE_TYPE = 1 << 8


class _Unreadable(Exception):
    pass


def read_in_full(state: Any, constants: Mapping[int, int]) -> Hashable | None:
    """All of a state: types, order, attributes and what is held twice. None where that cannot be had.

    `constants` numbers by their ids the objects made on import, which a module may tell apart by `is`.
    """
    places: dict[int, int] = {}
    #: By the id of the array that owns some cells, the first that was met with those cells.
    sharers: dict[int, Any] = {}

    def read(value: Any) -> Hashable:
        kind = type(value)
        if kind in ATOMS or kind is range:
            return repr(value)
        if isinstance(value, Stateless):
            return repr(value)
        if isinstance(value, Enum):
            return (read(kind), repr(value))
        if id(value) in constants or kind is object or isinstance(value, type):
            return ("is", constants.get(id(value), id(value)))
        if kind is not tuple:
            if id(value) in places:
                return ("again", places[id(value)])
            places[id(value)] = len(places)
        if kind in (list, tuple):
            return repr(value) if ATOMS.issuperset(map(type, value)) else (kind.__name__, *map(read, value))
        if kind is dict:
            return ("dict", read(tuple(value)), *map(read, value.values()))
        if is_array(value) and value.ndim:
            first = sharers.setdefault(id(value if value.base is None else value.base), value)
            if first is not value:
                overlap = places[id(first)], offset_of(value, first), first.strides, value.strides
                return ("view", *overlap, read(_content(value)))
        fields = attributes(value)
        return (read(kind), read(_content(value)), (*fields, *map(read, fields.values())))

    try:
        return read(state)
    except (_Unreadable, RecursionError):
        return None


def _content(value: Any) -> tuple[Any, ...]:
    """What an object holds by virtue of the built-in class that it extends."""
    if isinstance(value, dict):
        return (value.default_factory if isinstance(value, defaultdict) else None, *value.items())
    if isinstance(value, _COLLECTIONS):
        return (getattr(value, "maxlen", None), *value)
    if is_array(value) and not value.dtype.hasobject:
        return (str(value.dtype), value.shape, value.tobytes())
    if isinstance(value, FunctionType) and not value.__closure__:
        return (
            value.__qualname__,
            repr(value.__code__.co_code),
            repr(value.__code__.co_consts),
            value.__code__.co_names,
            value.__defaults__,
        )
    if is_opaque(value) or is_array(value):
        raise _Unreadable
    return tuple(base.__repr__(value) for base in (int, float, str) if isinstance(value, base))


def is_opaque(value: Any) -> bool:
    """Whether an object keeps something where Python cannot look, as an iterator or an extension's object does."""
    if isinstance(value, (*_COLLECTIONS, dict, int, float, str)) or is_array(value):
        return False
    written_in_c = (
        base
        for base in type(value).__mro__
        if base.__flags__ & _IMMUTABLE_TYPE or isinstance(vars(base).get("__new__"), BuiltinFunctionType)
    )
    return next(written_in_c) not in (object, SimpleNamespace)
