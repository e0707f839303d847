"""Doing one thing for each cell of some arrays, which are broadcast to one shape."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from cwm.compiler.emitting import flow, heap, numbers
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.inference.values import NONE, Const, Operand, Pack, class_of
from cwm.compiler.operations.arrays import scalars, views
from cwm.compiler.operations.arrays.views import ArrayView
from cwm.compiler.reading.arrays import NUMPY_SCALARS, TypedArray


def each_operand(c: Emitter, values: Sequence[Operand], action: Callable[..., Operand]) -> Operand:
    """Emit an action on some numbers and arrays, once for each kind that they may have."""
    if not values:
        return action()

    def go_on(one: Operand) -> Operand:
        if is_scalar(one) or issubclass(class_of(one), TypedArray):
            return each_operand(
                c, values[1:], partial(action, one if is_scalar(one) else views.view_of(c, one))
            )
        return flow.cases(c, c.run(np.asarray, one), go_on)

    return flow.cases(c, values[0], go_on)


def is_scalar(value: Operand) -> bool:
    return numbers.is_number(value) or class_of(value) in NUMPY_SCALARS


def mapped(
    c: Emitter, scalar: Any, compute: Callable[..., Operand], *operands: ArrayView | Operand
) -> Operand:
    """The array of the plain numbers that `compute` gives for those of some arrays; or a scalar, if none is one."""
    arrays = [one for one in operands if isinstance(one, ArrayView)]
    given = [None if isinstance(one, ArrayView) else scalars.number_in(c, one) for one in operands]
    if not arrays:
        return Pack(scalar, (compute(*given),))
    shape = views.common_shape(c, arrays)
    result = views.blank(c, scalar, shape, views.inherited_traits(c, arrays))

    def put(target: Operand, *places: Operand) -> None:
        read = (view.number(c, place) for view, place in zip(arrays, places, strict=True))
        heap.put(c, result.cells, target, compute(*(number or next(read) for number in given)))

    views.walk(c, [result, *(views.broadcast(c, view, shape) for view in arrays)], put)
    return result.value(c)


def copied(c: Emitter, view: ArrayView, scalar: Any = None) -> ArrayView:
    """A copy, laid out row by row, with the cells cast as `astype` does."""
    result = views.blank(c, scalar := scalar or view.scalar, view.shape)
    if scalar is view.scalar and views.is_one_run(c, view):
        heap.blit(c, result.cells, views.ZERO, view.cells, view.start, view.size(c))
    else:
        write(c, result, view)
    return result


def assign(c: Emitter, target: ArrayView, value: Operand) -> Operand:
    """Write a number, or anything that can be broadcast, to all of an array."""

    def assign_one(source: ArrayView | Operand) -> Operand:
        if isinstance(source, ArrayView) and may_overlap(c, target, source):
            if len(target.shape) == 1:
                _refuse_crossing(c, target, source)
            source = copied(c, source)
        write(c, target, source)
        return NONE

    target.touch(c)
    return with_source(c, target.scalar, value, assign_one)


def with_source(
    c: Emitter, scalar: Any, value: Operand, action: Callable[[ArrayView | Operand], Operand]
) -> Operand:
    """Emit an action on what is to be stored in an array: a number that fits, or an array."""

    def convert(one: Operand) -> Operand:
        if is_scalar(one):
            return action(scalars.cast(c, scalar, one))
        is_array = issubclass(class_of(one), TypedArray)
        return each_operand(c, [one if is_array else c.run(np.array, one, Const(scalar))], action)

    return flow.cases(c, value, convert)


def write(c: Emitter, target: ArrayView, source: ArrayView | Operand) -> None:
    """Write to a new or touched array: a plain number that fits, or an array that lies elsewhere."""
    if not isinstance(source, ArrayView):
        views.walk(c, [target], lambda place: heap.put(c, target.cells, place, source))
        return

    def put(place: Operand, origin: Operand) -> None:
        heap.put(c, target.cells, place, scalars.cast(c, target.scalar, source.number(c, origin), wraps=True))

    views.walk(c, [target, views.broadcast(c, source, target.shape)], put)


def may_overlap(c: Emitter, first: ArrayView, second: ArrayView) -> bool:
    return not heap.sites(c, first.cells).isdisjoint(heap.sites(c, second.cells))


def _refuse_crossing(c: Emitter, target: ArrayView, source: ArrayView) -> None:
    """NumPy makes no copy between runs that go one way at different strides, so the order of its writes shows."""
    strides = target.strides[0], source.strides[-1]
    is_apart = c.flag(f"icmp ne ptr {c.raw(target.cells)}, {c.raw(source.cells)}")
    are_opposed = numbers.compare(c, "lt", numbers.arithmetic(c, "mul", *strides), views.ZERO)
    views.insist(
        c, views.either(c, is_apart, views.either(c, are_opposed, numbers.compare(c, "eq", *strides)))
    )
