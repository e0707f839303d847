"""The ways to copy a state."""

import copy
import dataclasses
from collections import deque
from enum import Enum
from types import FunctionType

import numpy as np

from cwm.compiler.prelude.classes import field_names
from cwm.compiler.prelude.mappings import copied
from cwm.compiler.primitives.arrays import number_in
from cwm.compiler.primitives.control import (
    by_kind,
    each,
    give_up,
    holds,
    holds_other_than,
    is_argument,
    is_constant,
    may_show_sharing,
    turns,
)
from cwm.compiler.primitives.heap import at, indices, push, size, touch, wrap
from cwm.compiler.primitives.markers import outlined, replaces, split, static
from cwm.compiler.primitives.objects import clone
from cwm.compiler.primitives.raw import identity_of
from cwm.compiler.primitives.records import keys_of, record
from cwm.compiler.reading.classes import AttributeDict, is_own_method
from cwm.contract import cloning
from cwm.contract.values import Stateless

_ATOMS = (int, float, str, bytes, range, Enum, type(None), np.generic, np.dtype, type, FunctionType)
_ATOMS += (Stateless,)

_SEEN = "the addresses that have been copied"


def _is_mutable(cls):
    return not issubclass(cls, (*_ATOMS, tuple))


def _is_object(cls):
    return _is_mutable(cls) and cls is not list


@static
def _has_hook(cls, name):
    return is_own_method(cls, name)


@replaces(copy.copy)
def shallow_copy(value, /):
    return by_kind(value, _shallow_copy)


def _shallow_copy(value):
    if isinstance(value, (list, dict, set, deque)):
        return value.copy()
    if isinstance(value, np.ndarray):
        return np.array(value)
    if isinstance(value, (*_ATOMS, tuple, frozenset)):
        return value
    return value.__copy__() if _has_hook(type(value), "__copy__") else clone(value, lambda part: part)


@replaces(copy.deepcopy)
def deepcopy(value, memo=None):
    if isinstance(value, AttributeDict):
        value = value.copy()
    return _unshared(_deepcopy, value, memo)


def _unshared(copy_of, value, memo):
    if memo is None and is_argument(value):
        return copy_of(value, None)
    made = copy_of(value, seen := [] if memo is None else _seen_in(memo))
    if (memo is not None or may_show_sharing(made)) and _has_repeats(seen):
        give_up("a deep copy of something that holds one object twice")
    return made


@replaces(cloning.clone)
@split
def quick_copy(value):
    return _unshared(_by_attributes, value, None) if _is_pickled_anew(type(value)) else deepcopy(value)


@static
def _is_pickled_anew(cls):
    """Whether it uses EzPickle, which `cloning.clone` passes over."""
    return is_own_method(cls, "__getstate__") and cloning.is_its_attributes(cls)


def _by_attributes(value, seen):
    return clone(value, lambda part: _deepcopy(part, seen), True)


def _seen_in(memo):
    """Only `deepcopy` can have filled a memo, so it may keep there what it likes."""
    if len(memo) != (_SEEN in memo):
        give_up("a deep copy with a memo that holds something")
    touch(seen := memo.setdefault(_SEEN, []))
    return seen


@outlined
def _has_repeats(addresses):
    return any(at(addresses, i) == at(addresses, j) for i in turns(size(addresses)) for j in turns(i))


def _deepcopy(value, seen):
    """`seen` has the objects met so far, unless the value is an argument, which never holds an object twice."""
    if not holds(value, _is_mutable) or isinstance(value, _ATOMS):
        return value
    if isinstance(value, tuple):
        return _rebuilt(value, lambda part: _deepcopy(part, seen))
    if seen is not None:
        push(seen, identity_of(at(value, 0) if isinstance(value, np.ndarray) else value))  # an array's cells
    if isinstance(value, np.ndarray):
        return np.array(value)
    if isinstance(value, list):
        return _deep_list(value, seen)
    if isinstance(value, (set, frozenset, deque)):
        return type(value)(_deep_list(list(value), seen))
    if not isinstance(value, dict):
        return clone(value, lambda part: _deepcopy(part, seen))
    return _with_values(value, lambda part: _deepcopy(part, seen))


def _deep_list(items, seen):
    if not holds_other_than(items, _ATOMS):
        return items[:]
    if seen is None or holds_other_than(items, list):
        return [_deepcopy(item, seen) for item in items]
    rows = []
    for i in indices(items):
        is_repeated = i and at(items, i) is at(items, i - 1)  # as in [[0] * 3] * 3
        push(rows, at(rows, i - 1) if is_repeated else _deepcopy(at(items, i), seen))
    return rows


@split
def _with_values(mapping, change):
    """A copy of a dict of any class, whose values are `change` of the old ones."""
    if keys_of(mapping):
        return record((key, change(value)) for key, value in mapping.items())
    if holds(mapping._keys, _is_object):
        give_up("a deep copy of a dict whose keys are objects")
    values = mapping._values
    return copied(
        mapping, [change(value) for value in values] if holds_other_than(values, _ATOMS) else values[:]
    )


def _rebuilt(items, change):
    if not is_constant(size(items)):
        return tuple([change(item) for item in items]) if type(items) is tuple else give_up()
    parts = ()
    for part in each(items):
        parts += (change(part),)
    return parts if type(items) is tuple else wrap(type(items), *parts)


@replaces(dataclasses.asdict)
def asdict(instance, /):
    return give_up() if field_names(type(instance)) is None else _as_data(instance)


def _as_data(value):
    if isinstance(value, _ATOMS):
        return value
    if isinstance(value, list):
        return [_as_data(item) for item in value] if holds_other_than(value, _ATOMS) else value[:]
    if isinstance(value, tuple):
        return _rebuilt(value, _as_data)
    if isinstance(value, dict):
        return _with_values(value, _as_data) if type(value) is dict else give_up("this use of asdict")
    if (names := field_names(type(value))) is None:
        return deepcopy(value)
    return record((name, _as_data(getattr(value, name))) for name in each(names))


def _needs_a_name(cls):
    return cls not in (int, bool, float, str, type(None), list, tuple, dict, object)


def pickled(value):
    """What `pickle.loads(pickle.dumps(value))` gives."""
    return give_up("a pickle of more than plain data") if holds(value, _needs_a_name) else deepcopy(value)


def through_json(value):
    """What `json.loads(json.dumps(value))` gives."""
    if isinstance(value, np.float64):
        return number_in(value)
    if value is None or isinstance(value, (int, float, str)):
        return give_up("an enum in JSON") if isinstance(value, Enum) else value
    if isinstance(value, (list, tuple)):
        return [through_json(item) for item in value]
    if not isinstance(value, dict):
        give_up()
    return record((_json_key(key), through_json(item)) for key, item in value.items())


@split
def _json_key(key):
    return str(key) if type(key) in (int, str) else give_up("this key in JSON")
