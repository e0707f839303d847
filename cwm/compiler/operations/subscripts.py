"""Reading and storing under an index, a slice or a key."""

from collections.abc import Callable
from contextlib import suppress
from enum import EnumMeta
from types import MappingProxyType

from cwm.compiler.emitting import flow, heap, numbers
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.inference.kinds import ints
from cwm.compiler.inference.values import NONE, Const, Dyn, Operand, Pack, class_of
from cwm.compiler.operations import attributes, records
from cwm.compiler.operations.folding import is_immutable
from cwm.compiler.operations.unwrapping import plain
from cwm.compiler.words import LONGEST


def get_item(c: Emitter, container: Operand, key: Operand) -> Operand:
    def get(one: Operand, index: Operand) -> Operand:
        if isinstance(one, Const) and isinstance(one.value, EnumMeta):
            one = attributes.attribute(c, one, "__members__")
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
        return attributes.send(c, one, "__getitem__", index)

    return _subscript(c, container, key, get)


def set_item(c: Emitter, container: Operand, key: Operand, value: Operand) -> None:
    def put(one: Operand, index: Operand) -> Operand:
        if class_of(one) is list and class_of(index) in (int, bool):
            heap.touch(c, one)
            heap.put(c, one, position(c, one, index), value)
        elif _is_field(c, one, index) and isinstance(index, Const):
            heap.set_field(c, one, index.value, value)
        else:
            attributes.send(c, one, "__setitem__", index, value)
        return NONE

    _subscript(c, container, key, put)


def position(c: Emitter, sequence: Operand, index: Operand) -> Operand:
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


def _subscript(
    c: Emitter, container: Operand, key: Operand, action: Callable[[Operand, Operand], Operand]
) -> Operand:
    def apply(one: Operand) -> Operand:
        if issubclass(class_of(one := plain(c, one)), list | tuple | str | range):
            return flow.cases(c, key, lambda index: action(one, plain(c, index)))
        return action(one, key)

    return flow.cases(c, container, apply)


def _constant_slice(sequence: Const | Pack, bounds: slice) -> Operand | None:
    with suppress(TypeError, ValueError):
        if isinstance(sequence, Pack):
            return Pack(tuple, sequence.items[bounds]) if sequence.cls is tuple else None
        if type(sequence.value) in (tuple, str, range):
            return Const(sequence.value[bounds])
    return None


def _is_field(c: Emitter, container: Operand, key: Operand) -> bool:
    if class_of(container) is not dict or not isinstance(key, Const) or type(key.value) not in (int, str):
        return False
    return records.always_has(c, container, key.value)
