"""A deep copy that is quick for what games are made of."""

from collections.abc import Container
from copy import deepcopy
from enum import Enum
from types import FunctionType
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from cwm.contract.snapshot import ATOMS, Snapshot
from cwm.contract.values import Stateless, offset_of, remembered

Value = TypeVar("Value")

_UNCHANGING = (Stateless, Enum, np.number, np.bool_)
_COPYING = {
    "__deepcopy__",
    "__reduce__",
    "__reduce_ex__",
    "__getstate__",
    "__setstate__",
    "__slots__",
    "__new__",
}


#: By a class, the objects that its file made on import, by their ids.
_CONSTANTS = WeakKeyDictionary[type, dict[int, Any]]()


def clone(value: Value) -> Value:
    """As `deepcopy`, but an environment that uses EzPickle keeps its position, and a view stays a view."""
    copy: Value = _clone(value, {}, _CONSTANTS.get(type(value), ()))
    return copy


def share_constants(kind: type) -> None:
    """Have clones of a class's objects hold the very constants that they do, since code may change or compare those."""
    homes = [base for base in kind.__mro__ if base.__module__ == kind.__module__]
    members = [member for base in homes for name, member in vars(base).items() if not name.startswith("__")]
    tables = {id(each.__globals__): each.__globals__ for each in members if isinstance(each, FunctionType)}
    values = [
        value for table in tables.values() for name, value in table.items() if not name.startswith("__")
    ]
    _CONSTANTS[kind] = Snapshot([*members, *values]).met


def _clone(value: Any, memo: dict[int, Any], kept: Container[int]) -> Any:
    if (kind := type(value)) in ATOMS or id(value) in kept:
        return value
    if id(value) in memo:
        return memo[id(value)]
    copy: Any
    if kind is list:
        copy = memo[id(value)] = value[:]
        if not ATOMS.issuperset(map(type, value)):
            copy[:] = [_clone(item, memo, kept) for item in value]
    elif kind is dict and ATOMS.issuperset(map(type, value)):
        copy = memo[id(value)] = value.copy()
        for key, item in value.items():
            if type(item) not in ATOMS:
                copy[key] = _clone(item, memo, kept)
    elif kind is tuple:
        copy = (
            value
            if ATOMS.issuperset(map(type, value))
            else tuple([_clone(item, memo, kept) for item in value])
        )
    elif kind is set and ATOMS.issuperset(map(type, value)):
        copy = memo[id(value)] = set(iter(value))  # item by item, which gives the order that `deepcopy` does
    elif isinstance(value, _UNCHANGING) or kind.__module__.startswith("pygame"):  # a window is no position
        copy = value
    elif kind is np.ndarray and not value.dtype.hasobject:
        copy = memo[id(value)] = value.copy("K") if value.base is None else _clone_view(value, memo, kept)
    elif is_its_attributes(kind):
        copy = memo[id(value)] = object.__new__(kind)
        vars(copy).update(_clone(vars(value), memo, kept))
    else:
        copy = deepcopy(value, memo)
    return copy


def _clone_view(view: Any, memo: dict[int, Any], kept: Container[int]) -> Any:
    """A view of the copy of its array, so that a change to one still shows in the other."""
    if type(base := view.base) is not np.ndarray or not base.flags.forc or not view.size:
        return view.copy("K")
    return np.ndarray(view.shape, view.dtype, _clone(base, memo, kept), offset_of(view, base), view.strides)


@remembered
def is_its_attributes(kind: type) -> bool:
    bases = [base for base in kind.__mro__[:-1] if base.__name__ not in ("EzPickle", "ABC", "Generic")]
    is_written_in_c = any(base.__flags__ & 1 << 8 for base in bases)
    return bool(bases) and not is_written_in_c and all(_COPYING.isdisjoint(vars(base)) for base in bases)
