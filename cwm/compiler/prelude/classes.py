"""The methods that Python writes for named tuples, dataclasses and enums."""

import dataclasses
import functools
import operator
from enum import Enum, Flag
from typing import Any

from cwm.compiler.prelude.core import index
from cwm.compiler.primitives.control import each, give_up, is_constant
from cwm.compiler.primitives.heap import at, size, wrap
from cwm.compiler.primitives.markers import models, replaces, split, static
from cwm.compiler.primitives.records import record


@static
def compared_fields(cls: Any) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(cls) if field.compare)


@static
def initial_fields(cls):
    """The fields of a dataclass, if all of them are parameters of its __init__."""
    names = field_names(cls)
    return names if names and all(field.init for field in dataclasses.fields(cls)) else None


@static
def field_names(cls):
    return tuple(field.name for field in dataclasses.fields(cls)) if dataclasses.is_dataclass(cls) else None


def values_of(instance, names):
    values = ()
    for name in each(names):
        values += (getattr(instance, name),)
    return values


def _compared(instance):
    return values_of(instance, compared_fields(type(instance)))


def _changed(names, values, changes):
    """Named values, some of them replaced."""
    for name, _ in each(changes):
        if name not in names:
            give_up()
    result = ()
    for name in each(names):
        value = at(values, size(result))
        for changed, replacement in each(changes):
            if changed == name:
                value = replacement
        result += (value,)
    return result


def _by_fields(compare):
    def method(self, other):
        return compare(_compared(self), _compared(other)) if type(self) is type(other) else NotImplemented

    return method


class Dataclass:
    __eq__ = _by_fields(operator.eq)
    __lt__, __le__ = _by_fields(operator.lt), _by_fields(operator.le)
    __gt__, __ge__ = _by_fields(operator.gt), _by_fields(operator.ge)


@replaces(dataclasses.replace)
@split
def replace(instance, /, **changes):
    names = initial_fields(type(instance))
    if names is None:
        give_up("this use of replace")
    values = _changed(names, values_of(instance, names), changes)
    return type(instance)(**record(zip(names, values, strict=False)))


@replaces(dataclasses.astuple)
@split
def astuple(instance, /):
    names = initial_fields(type(instance))
    values = give_up("this use of astuple") if names is None else values_of(instance, names)
    for value in each(values):
        if not (value is None or isinstance(value, (int, float, str))):
            give_up("astuple of nested values")
    return values


class NamedTuple:
    def _replace(self, /, **changes):
        return wrap(type(self), *_changed(self._fields, self, changes))

    def _asdict(self):
        return record(zip(self._fields, self, strict=False))


def make(cls, items):
    items = tuple(items)
    return cls(*items) if size(items) == size(cls._fields) else give_up()


@models(Enum)
class EnumMember:
    name = property(lambda self: self._name_)
    value = property(lambda self: self._value_)


@static
def _combinations(cls):
    """Every value of a flag, by number, if it has a few bits and no gaps."""
    bits = functools.reduce(operator.or_, (flag._value_ for flag in cls), 0)
    return tuple(map(cls, range(bits + 1))) if 0 < bits < 256 and not bits & bits + 1 else None


def _flag(cls, number):
    table = _combinations(cls)
    if table is None or not 0 <= number < size(table):
        give_up("this value of a Flag")
    return table[number]


def _by_bits(combine):
    def method(self, other):
        cls = type(self)
        return _flag(cls, combine(self._value_, other._value_)) if type(other) is cls else NotImplemented

    return method


@models(Flag)
class Flags(EnumMember):
    __or__, __and__, __xor__ = _by_bits(operator.or_), _by_bits(operator.and_), _by_bits(operator.xor)

    def __invert__(self):
        return _flag(type(self), ~self._value_ & size(_combinations(type(self))) - 1)

    def __contains__(self, other):
        return self & other is other

    def __bool__(self):
        return self._value_ != 0


@static
def _by_number(members):
    """For an enum whose values are a run of ints, the first of them."""
    values = [member._value_ for member in members]
    numbered = values and all(type(value) is int for value in values)
    return values[0] if numbered and values == list(range(values[0], values[0] + len(values))) else None


def member(members, value, /):
    """The member of an enum that has a value."""
    if isinstance(at(members, 0), Flag):
        return _flag(type(at(members, 0)), index(value))
    first = _by_number(members)
    if first is not None and not is_constant(value) and isinstance(value, int):
        if not 0 <= value - first < size(members):
            raise ValueError
        return members[value - first]
    for candidate in members:
        if candidate._value_ == value or (isinstance(value, Enum) and candidate is value):
            return candidate
    raise ValueError
