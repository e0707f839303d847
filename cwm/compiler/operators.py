"""Operators on any values: folded if they are constant, direct for numbers, else by a method of the prelude."""

import operator
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum, EnumMeta
from types import MappingProxyType, UnionType
from typing import Any

from cwm.compiler import calls, flow, heap, numbers, objects, records
from cwm.compiler.emit import Emitter
from cwm.compiler.kinds import BOOL, INT, Kind, ints
from cwm.compiler.prelude import core
from cwm.compiler.source import Unsupported, is_own_method
from cwm.compiler.values import (
    FALSE,
    NONE,
    TRUE,
    Closure,
    Const,
    Dyn,
    Lazy,
    Pack,
    Value,
    class_of,
    pack,
    same,
)
from cwm.compiler.words import LONGEST

_SCALARS = (int, bool, float, str, type(None), range)
_CONTAINERS = (list, tuple, dict, set, frozenset)
_CLASSES = (type, UnionType, type(None))
_LARGEST_FOLD = 1 << 14
#: The methods that an enum must leave alone, if its members are to count as their ints or strings.
_SPECIAL = {name for name in (*vars(int), *vars(str)) if "__" in name}
_SPECIAL -= {"__new__", "__str__", "__repr__", "__format__", "__doc__"}
_MIRRORS = {"eq": "eq", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}


def is_immutable(thing: Any) -> bool:
    if type(thing) in (tuple, frozenset):
        return all(map(is_immutable, thing))
    return type(thing) in _SCALARS


def fold(function: Callable[..., Any], *values: Value) -> Const | None:
    """The result of a pure function of immutable constants, if it is immutable too."""
    things = [value.value for value in values if isinstance(value, Const) and is_immutable(value.value)]
    if len(things) == len(values):
        with suppress(Exception):
            if is_immutable(result := function(*things)) and sys.getsizeof(result) < _LARGEST_FOLD:
                return Const(result)
    return None


def plain(c: Emitter, value: Value) -> Value:
    """The int or string behind a member of an IntEnum or the like; anything else as it is."""
    cls = class_of(value)
    if not (issubclass(cls, Enum) and issubclass(cls, int | str)):
        return value
    if any(getattr(getattr(cls, name, None), "__module__", "enum") != "enum" for name in _SPECIAL):
        raise Unsupported(f"the operators of {cls.__name__}")
    return heap.field(c, value, "_value_")


def each_kind(
    c: Emitter, values: list[Value], places: Sequence[int], action: Callable[[list[Value]], Value]
) -> Value:
    """Emit an action on some values, once for each kind of those at some places, which are made plain."""
    if not places:
        return action(values)
    before, (value, *after), later = values[: places[0]], values[places[0] :], places[1:]
    return flow.cases(c, value, lambda one: each_kind(c, [*before, plain(c, one), *after], later, action))


def _each_pair(c: Emitter, a: Value, b: Value, action: Callable[[Value, Value], Value]) -> Value:
    return flow.cases(c, a, lambda x: flow.cases(c, b, lambda y: action(plain(c, x), plain(c, y))))


def binary(c: Emitter, name: str, left: Value, right: Value, *, in_place: bool = False) -> Value:
    def apply(a: Value, b: Value) -> Value:
        if _is_cheap(name, a, b) and (folded := fold(getattr(operator, f"__{name}__"), a, b)):
            return folded
        classes = [one.value for one in (a, b) if isinstance(one, Const) and isinstance(one.value, _CLASSES)]
        if name == "or" and len(classes) == 2 and classes[0] is not None:
            return c.program.keep(tuple(classes), lambda: Const(operator.or_(*classes)))
        if numbers.is_number(a) and numbers.is_number(b):
            return calls.run(c, core.power, a, b) if name == "pow" else numbers.arithmetic(c, name, a, b)
        if name == "add" and class_of(a) is class_of(b) is tuple and not isinstance(a, Dyn):
            x, y = heap.unpacked(c, a), heap.unpacked(c, b)
            if isinstance(x, Pack) and isinstance(y, Pack):
                return pack(x.items + y.items)
        tries = [(a, f"__{name}__", b)]
        if class_of(a) is not class_of(b):
            reflected = f"__r{name}__"
            overrides = getattr(class_of(b), reflected, None) is not getattr(class_of(a), reflected, None)
            leads = overrides and issubclass(class_of(b), class_of(a))
            tries.insert(0 if leads else 1, (b, reflected, a))
        if in_place:  # a list changes itself only once the other side has declined
            is_last = class_of(a) is list and is_own_method(class_of(b), f"__r{name}__")
            tries.insert(len(tries) if is_last else 0, (a, f"__i{name}__", b))
        return _first_answer(c, tries, c.give_up)

    return _each_pair(c, left, right, apply)


def unary(c: Emitter, name: str, operand: Value) -> Value:
    def apply(value: Value) -> Value:
        if folded := fold(getattr(operator, name), value := plain(c, value)):
            return folded
        if not numbers.is_number(value):
            return objects.send(c, value, f"__{name}__")
        if name == "invert":
            return numbers.arithmetic(c, "sub", Const(-1), numbers.integer(c, value))
        return numbers.arithmetic(c, "mul", value, Const(-1 if name == "neg" else 1))

    return flow.cases(c, operand, apply)


def truth(c: Emitter, value: Value) -> Value:
    def test(one: Value) -> Value:
        if isinstance(one := plain(c, one), Const) and type(one.value) in _SCALARS + _CONTAINERS:
            return Const(bool(one.value))
        if numbers.is_number(one):
            return one if class_of(one) is bool else numbers.nonzero(c, one)
        if objects.responds(c, one, "__bool__"):
            answer = objects.send(c, one, "__bool__")
            flow.require(c, flow.among(c, answer, lambda kind: kind is BOOL), Exception)
            return truth(c, answer)
        return truth(c, size(c, one)) if objects.responds(c, one, "__len__") else TRUE

    result = flow.cases(c, value, test)
    if isinstance(value, Dyn) and isinstance(result, Dyn) and not value.type.kind:
        something = value.type.without(c.image.single(NONE))
        return Dyn(BOOL.type, result.ssa, implies=((value, something, value.type),))
    return result


def size(c: Emitter, value: Value) -> Value:
    def measure(one: Value) -> Value:
        if isinstance(one := plain(c, one), Const) and type(one.value) in (*_CONTAINERS, EnumMeta):
            return Const(len(one.value))
        if class_of(one) in (str, list, tuple):
            return heap.length(c, one)
        count = objects.send(c, one, "__len__")
        flow.require(c, numbers.compare(c, "ge", whole := numbers.integer(c, count), Const(0)), ValueError)
        return whole if class_of(count) is bool else count

    return flow.cases(c, value, measure)


def identical(c: Emitter, a: Value, b: Value) -> Value:
    """The `is` operator. Where CPython's answer depends on what it happens to share, there is none."""
    if isinstance(a, Const) and isinstance(b, Const) and not is_immutable(a.value):
        return Const(a.value is b.value)
    x, y = c.image.type_of(a), c.image.type_of(b)
    shared = [kind for kind in x.kinds if kind in y.kinds]
    if not shared:
        return FALSE
    if any(kind.cls in (int, float, str) for kind in shared):
        raise Unsupported("`is` on numbers or strings")
    for kind in shared:
        if kind.cls in (frozenset, Closure, Lazy) or (kind.layout == "sequence" and kind.cls is not list):
            raise Unsupported("`is` on immutable values")
    for subject, other in ((a, y), (b, x)):
        if other.kind and other.kind.layout == "single":
            return flow.among(c, subject, shared.__contains__)
    for site in x.sites | y.sites:
        if site.sealed:
            raise Unsupported("`is` on a cached result")
        if not site.frozen and site.kind.is_compound:
            site.writers.add(None)  # so that two results are never merged into one
    return c.flag(f"icmp eq i64 {c.word(a)}, {c.word(b)}")


def compare(c: Emitter, name: str, left: Value, right: Value) -> Value:
    """Compare by eq, lt, le, gt or ge."""
    if folded := fold(getattr(operator, name), left, right):
        return folded
    if name == "eq" and (words := _equal_words(c, left, right)):
        return words

    def apply(a: Value, b: Value) -> Value:
        if folded := fold(getattr(operator, name), a, b):
            return folded
        if numbers.is_number(a) and numbers.is_number(b):
            return numbers.compare(c, name, a, b)
        if name == "eq" and (words := _equal_words(c, a, b)):
            return words
        tries = [(a, f"__{name}__", b), (b, f"__{_MIRRORS[name]}__", a)]
        if class_of(a) is not class_of(b) and issubclass(class_of(b), class_of(a)):
            tries.reverse()
        return _first_answer(c, tries, (lambda: identical(c, a, b)) if name == "eq" else c.give_up)

    return _each_pair(c, left, right, apply)


def unequal(c: Emitter, left: Value, right: Value) -> Value:
    for kind in c.image.type_of(left).kinds + c.image.type_of(right).kinds:
        if is_own_method(kind.cls, "__ne__"):
            raise Unsupported("a class that defines __ne__")
    return flow.negate(c, truth(c, compare(c, "eq", left, right)))


def contains(c: Emitter, container: Value, item: Value) -> Value:
    def search(one: Value) -> Value:
        one = plain(c, one)
        if isinstance(one, Const) and type(one.value) in _CONTAINERS:
            if isinstance(item, Const) and is_immutable(item.value) and all(map(is_immutable, one.value)):
                return Const(item.value in one.value)
            small = all(type(member) is int and 0 <= member < 63 for member in one.value)
            if small and c.image.type_of(item).kind is INT:
                return calls.run(c, core.has_bit, Const(sum({1 << member for member in one.value})), item)
        if objects.responds(c, one, "__contains__"):
            return truth(c, objects.send(c, one, "__contains__", item))
        return calls.run(c, core.occurs, one, item)

    return flow.cases(c, container, search)


def get_item(c: Emitter, container: Value, key: Value) -> Value:
    def get(one: Value, index: Value) -> Value:
        if isinstance(one, Const) and isinstance(one.value, EnumMeta):
            one = objects.attribute(c, one, "__members__")
        if isinstance(one, Const) and isinstance(index, Const) and is_immutable(index.value):
            if type(one.value) in (list, tuple, dict, str, range, MappingProxyType):
                with suppress(LookupError, TypeError):
                    return Const(one.value[index.value])
        elif isinstance(index, Pack) and index.cls is slice and isinstance(one, Const | Pack):
            bounds = [part.value for part in index.items if isinstance(part, Const)]
            if len(bounds) == 3 and (cut := _constant_slice(one, slice(*bounds))):
                return cut
        if heap.is_sequence(c, one) and class_of(index) in (int, bool):
            return heap.item(c, one, position(c, one, index))
        if _is_field(c, one, index) and isinstance(index, Const):
            return heap.field(c, one, index.value)
        return objects.send(c, one, "__getitem__", index)

    return _subscript(c, container, key, get)


def set_item(c: Emitter, container: Value, key: Value, value: Value) -> None:
    def put(one: Value, index: Value) -> Value:
        if class_of(one) is list and class_of(index) in (int, bool):
            heap.touch(c, one)
            heap.put(c, one, position(c, one, index), value)
        elif _is_field(c, one, index) and isinstance(index, Const):
            heap.set_field(c, one, index.value, value)
        else:
            objects.send(c, one, "__setitem__", index, value)
        return NONE

    _subscript(c, container, key, put)


def position(c: Emitter, sequence: Value, index: Value) -> Value:
    """An index counted from the start, or IndexError."""
    count, at = numbers.integer(c, heap.length(c, sequence)), numbers.integer(c, index)
    low, high, ssa = at.type.low, at.type.high, at.ssa
    if high < -count.type.high or low >= count.type.high:
        flow.throw(c, IndexError)
    if high < 0:
        low, high, ssa = low + count.type.low, high + count.type.high, c.op(f"add i64 {ssa}, {count.ssa}")
    elif low < 0:
        wrapped = c.op(f"add i64 {ssa}, {count.ssa}")
        low, high = 0, LONGEST
        ssa = c.op(f"select i1 {c.op(f'icmp slt i64 {ssa}, 0')}, i64 {wrapped}, i64 {ssa}")
    if at.type.low < -count.type.low or at.type.high >= count.type.low:
        flow.require(c, c.flag(f"icmp ult i64 {ssa}, {count.ssa}"), IndexError)
    return Const(low) if low == high else Dyn(ints(max(low, 0), min(high, count.type.high - 1)), ssa)


def _subscript(c: Emitter, container: Value, key: Value, action: Callable[[Value, Value], Value]) -> Value:
    def apply(one: Value) -> Value:
        if issubclass(class_of(one := plain(c, one)), list | tuple | str | range):
            return flow.cases(c, key, lambda index: action(one, plain(c, index)))
        return action(one, key)

    return flow.cases(c, container, apply)


def _constant_slice(sequence: Const | Pack, bounds: slice) -> Value | None:
    with suppress(TypeError, ValueError):
        if isinstance(sequence, Pack):
            return Pack(tuple, sequence.items[bounds]) if sequence.cls is tuple else None
        if type(sequence.value) in (tuple, str, range):
            return Const(sequence.value[bounds])
    return None


def _is_field(c: Emitter, container: Value, key: Value) -> bool:
    if class_of(container) is not dict or not isinstance(key, Const) or type(key.value) not in (int, str):
        return False
    return records.always_has(c, container, key.value)


def _is_cheap(name: str, a: Value, b: Value) -> bool:
    """Whether folding cannot make something huge."""
    counts = [abs(one.value) for one in (a, b) if isinstance(one, Const) and type(one.value) is int]
    if name in ("pow", "lshift"):
        return len(counts) < 2 or (counts[1] <= 256 and counts[0] < 2**256)
    return name != "mul" or len(counts) != 1 or counts[0] <= 1024


def _first_answer(c: Emitter, tries: list[tuple[Value, str, Value]], last: Callable[[], Value]) -> Value:
    if not tries:
        return last()
    (receiver, name, argument), rest = tries[0], tries[1:]
    if numbers.is_number(receiver) or same(receiver, NONE) or not objects.responds(c, receiver, name):
        return _first_answer(c, rest, last)
    answer = objects.send(c, receiver, name, argument)
    if c.image.single(declined := Const(NotImplemented)) not in c.image.type_of(answer).kinds:
        return answer
    return flow.cases(c, answer, lambda one: _first_answer(c, rest, last) if same(one, declined) else one)


def _equal_words(c: Emitter, a: Value, b: Value) -> Value | None:
    """Equality as one comparison, where the values are equal only if their words are."""
    x, y = c.image.type_of(a), c.image.type_of(b)
    kinds = {*x.kinds, *y.kinds}
    if kinds == {INT}:
        return None
    for site in x.sites | y.sites:
        if not (site.kind is INT or _is_unique(site.kind) or (site.kind.cls is str and site.frozen)):
            return None
    mixed = [kind.cls for kind in kinds if issubclass(kind.cls, int | str)]
    if len(mixed) > 1 and any(issubclass(cls, Enum) for cls in mixed):
        return None
    if any(one.kind and one.kind.layout == "single" for one in (x, y)) or set(x.kinds).isdisjoint(y.kinds):
        return identical(c, a, b)
    if isinstance(a, Const) and isinstance(b, Const):
        return Const(a.value == b.value)
    if x.kind and x.kind is y.kind:
        return c.flag(f"icmp eq {x.llvm} {c.raw(a)}, {c.raw(b)}")
    return c.flag(f"icmp eq i64 {c.word(a)}, {c.word(b)}")


def _is_unique(kind: Kind) -> bool:
    if issubclass(kind.cls, Enum):
        return kind.layout == "struct" and not hasattr(kind.cls.__eq__, "__code__")
    return kind.cls is type(None)
