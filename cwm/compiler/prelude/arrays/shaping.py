"""The same cells in another shape or order."""

import numpy as np

from cwm.compiler.prelude.arrays.creation import as_shape, product_of
from cwm.compiler.prelude.core import index, places_of
from cwm.compiler.primitives.arrays import (
    copied,
    is_contiguous,
    is_ever_written,
    scalar_of,
    strides_of,
    view,
)
from cwm.compiler.primitives.control import by_kind, each, forward, give_up, is_constant, is_int
from cwm.compiler.primitives.heap import at, size
from cwm.compiler.primitives.markers import replaces
from cwm.compiler.primitives.numbers import least, most
from cwm.compiler.reading.arrays import READ_ONLY, UNKNOWN_ORDER


def on_array(*originals):
    """Register a function of NumPy's, whose first argument is made an array of one kind."""

    def register(function):
        def converting(a, /, *rest, **named):
            return by_kind(np.asarray(a), lambda one: forward(function, named, one, *rest))

        replaces(*originals)(converting)
        return function

    return register


def axis_of(axis, dimensions):
    """An axis, counted from the first."""
    if not is_constant(axis):
        for known in each(places_of(dimensions)):
            if index(axis) == known or index(axis) == known - dimensions:
                return known
    return axis % dimensions if is_int(axis) and -dimensions <= axis < dimensions else give_up()


def with_item(items, place, item):
    """A short tuple with another item at some place."""
    changed = ()
    for i in each(places_of(size(items))):
        changed += (item if i == place else at(items, i),)
    return changed


def without_item(items, place):
    rest = ()
    for i in each(places_of(size(items) - 1)):
        rest += (at(items, i) if i < place else at(items, i + 1),)
    return rest


@on_array(np.transpose)
def transpose(array, *axes):
    if size(axes) == 1 and not is_int(at(axes, 0)):
        return transpose(array) if at(axes, 0) is None else transpose(array, *as_shape(at(axes, 0)))
    if not size(axes):
        return view(array, array.shape[::-1], strides_of(array)[::-1])
    shape, strides, seen = (), (), 0
    for axis in each(axes):
        axis = axis_of(axis, array.ndim)
        shape, strides, seen = (
            (*shape, array.shape[axis]),
            (*strides, strides_of(array)[axis]),
            seen | 1 << axis,
        )
    return (
        view(array, shape, strides) if size(axes) == array.ndim and seen + 1 == 1 << array.ndim else give_up()
    )


@on_array(np.swapaxes)
def swapaxes(array, axis1, axis2):
    first, second = axis_of(axis1, array.ndim), axis_of(axis2, array.ndim)
    return transpose(array, with_item(with_item(places_of(array.ndim), first, second), second, first))


@on_array(np.flip)
def flip(array, axis=None):
    if axis is None:
        for each_axis in each(places_of(array.ndim)):
            array = flip(array, each_axis)
        return array
    axis, strides = axis_of(axis, array.ndim), strides_of(array)
    last = (array.shape[axis] - 1) * strides[axis]
    return view(array, array.shape, with_item(strides, axis, -strides[axis]), last)


on_array(np.fliplr)(lambda array: flip(array, 1))
on_array(np.flipud)(lambda array: flip(array, 0))


@on_array(np.rot90)
def rot90(array, k=1):
    if array.ndim != 2:
        give_up("rot90 in more than two dimensions")
    quarters = index(k) % 4
    if quarters == 1:
        return transpose(flip(array, 1))
    if quarters == 3:
        return flip(transpose(array), 1)
    return flip(array) if quarters else array


@on_array(np.diagonal)
def diagonal(array, offset=0):
    if array.ndim != 2:
        give_up("a diagonal in more than two dimensions")
    (rows, columns), (down, across) = array.shape, strides_of(array)
    row, column = most(-index(offset), 0), most(index(offset), 0)
    count = most(least(rows - row, columns - column), 0)
    return view(array, (count,), (down + across,), row * down + column * across if count else 0, READ_ONLY)


@on_array(np.diag)
def diag(array, k=0):
    return diagonal(array, k) if array.ndim == 2 else give_up("diag of anything but a matrix")


@replaces(np.fill_diagonal)
def fill_diagonal(a, val):
    if not isinstance(a, np.ndarray) or a.ndim != 2:
        give_up("a diagonal in more than two dimensions")
    view(a, (min(a.shape),), (sum(strides_of(a)),)).fill(val)


def flatten(array):
    return view(copied(array, scalar_of(array)), (array.size,), (1,))


@on_array(np.ravel)
def ravel(array):
    return _reshaped(array, (array.size,))


@on_array(np.reshape)
def reshape(array, first, *rest):
    shape = as_shape((first, *rest) if size(rest) else first)
    others = -product_of(shape)
    for axis in each(places_of(size(shape))):
        if at(shape, axis) < 0:
            if at(shape, axis) != -1 or others <= 0:
                give_up()
            shape, others = with_item(shape, axis, array.size // others), 0
    return _reshaped(array, shape) if product_of(shape) == array.size else give_up()


def _reshaped(array, shape):
    """Whether NumPy makes a view or a copy of cells that lie apart cannot show, if neither is written to."""
    strides = ()
    for axis in each(places_of(size(shape))):
        strides += (product_of(shape[axis + 1 :]),)
    if is_contiguous(array):
        return view(array, shape, strides)
    if is_ever_written(array):
        give_up("a reshape of an array that is not contiguous, and may be changed")
    return view(flatten(array), shape, strides, 0, READ_ONLY | UNKNOWN_ORDER)
