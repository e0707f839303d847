"""Reading and storing under an index, a slice or a key."""

from collections.abc import Callable
from contextlib import suppress
from enum import EnumMeta
from types import MappingProxyType

from cwm.compiler.emitting import counting, flow, heap
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.inference.values import NONE, Const, Operand, Pack, class_of
from cwm.compiler.operations import attributes, records
from cwm.compiler.operations.arrays import indexing, scalars
from cwm.compiler.operations.folding import is_immutable
from cwm.compiler.operations.unwrapping import plain
from cwm.compiler.reading.arrays import INTEGERS, TypedArray


def get_item(c: Emitter, container: Operand, key: Operand) -> Operand:
    def get(one: Operand, index: Operand) -> Operand:
        if issubclass(class_of(one), TypedArray):
            return indexing.get_item(c, one, index)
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
            return heap.item(c, one, counting.position(c, index, heap.length(c, one)))
        if _is_field(c, one, index) and isinstance(index, Const):
            return heap.field(c, one, index.value)
        return attributes.send(c, one, "__getitem__", index)

    return _subscript(c, container, key, get)


def set_item(c: Emitter, container: Operand, key: Operand, value: Operand) -> None:
    def put(one: Operand, index: Operand) -> Operand:
        if class_of(one) is list and class_of(index) in (int, bool):
            heap.touch(c, one)
            heap.put(c, one, counting.position(c, index, heap.length(c, one)), value)
        elif issubclass(class_of(one), TypedArray):
            indexing.set_item(c, one, index, value)
        elif _is_field(c, one, index) and isinstance(index, Const):
            heap.set_field(c, one, index.value, value)
        else:
            attributes.send(c, one, "__setitem__", index, value)
        return NONE

    _subscript(c, container, key, put)


def _subscript(
    c: Emitter, container: Operand, key: Operand, action: Callable[[Operand, Operand], Operand]
) -> Operand:
    def apply(one: Operand) -> Operand:
        if issubclass(class_of(one := plain(c, one)), list | tuple | str | range):
            return flow.cases(c, key, lambda index: action(one, _as_index(c, index)))
        return action(one, key)

    return flow.cases(c, container, apply)


def _as_index(c: Emitter, index: Operand) -> Operand:
    return scalars.number_in(c, index) if class_of(index) in INTEGERS else plain(c, index)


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
