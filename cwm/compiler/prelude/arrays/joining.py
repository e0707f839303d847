"""New arrays that are put together from runs of others."""

import numpy as np

from cwm.compiler.prelude.arrays.dtypes import promoted
from cwm.compiler.prelude.arrays.shaping import axis_of, flatten, on_array, reshape, with_item, without_item
from cwm.compiler.prelude.core import index
from cwm.compiler.primitives.arrays import filled, inherited_traits, leaf_classes, scalar_of, strides_of, view
from cwm.compiler.primitives.control import by_kind, give_up, turns
from cwm.compiler.primitives.heap import at, size
from cwm.compiler.primitives.markers import replaces, split
from cwm.compiler.primitives.numbers import least


@on_array(np.roll)
def roll(array, shift, axis=None):
    if axis is None:
        return reshape(roll(flatten(array), shift, 0), array.shape)
    axis, made = axis_of(axis, array.ndim), np.zeros_like(array)
    count = array.shape[axis]
    cut = index(shift) % count if count else 0
    _run(made, axis, cut, count - cut)[:] = _run(array, axis, 0, count - cut)
    _run(made, axis, 0, cut)[:] = _run(array, axis, count - cut, cut)
    return made


def _run(array, axis, start, count):
    """Some indices of one axis."""
    return view(
        array, with_item(array.shape, axis, count), strides_of(array), start * strides_of(array)[axis]
    )


@replaces(np.concatenate)
def concatenate_(arrays, /, axis=0):
    return _joined(arrays, lambda one: one, axis) if axis is not None else _joined(arrays, _as_row, 0)


@replaces(np.append)
def append(arr, values, axis=None):
    return concatenate_((arr, values), axis)


@replaces(np.stack)
def stack(arrays, axis=0):
    return _joined(arrays, lambda one: _with_new_axis(one, axis), axis)


@replaces(np.vstack)
def vstack(arrays, /):
    return _joined(arrays, lambda one: _with_new_axis(one, 0) if one.ndim == 1 else one, 0)


@replaces(np.hstack)
def hstack(arrays, /):
    return _joined(arrays, lambda one: one, None)


def _as_row(array):
    return flatten(array) if array.ndim > 1 else array


def _with_new_axis(array, axis):
    axis, shape, strides = axis_of(axis, array.ndim + 1), array.shape, strides_of(array)
    return view(array, (*shape[:axis], 1, *shape[axis:]), (*strides[:axis], 0, *strides[axis:]))


@split
def _joined(items, prepare, axis):
    """Some arrays one after another: along an axis, or else as `hstack` has them."""
    if not isinstance(items, (list, tuple)) or not size(items):
        give_up("this join of arrays")
    scalar = promoted(*leaf_classes(items))
    if scalar is None:
        give_up("an array of anything but numbers")
    parts = [by_kind(_at_least_a_row(item, prepare), prepare) for item in items]
    return by_kind(at(parts, 0), lambda first: _along(parts, first, scalar, axis))


@split
def _at_least_a_row(item, prepare):
    return (
        np.array([item])
        if prepare is _as_row and isinstance(item, (int, float, np.generic))
        else np.asarray(item)
    )


def _along(parts, first, scalar, axis):
    axis = least(first.ndim - 1, 1) if axis is None else axis_of(axis, first.ndim)
    count, is_needed, traits = 0, False, 0
    for i in turns(size(parts)):
        length, has_dtype, own_traits = _survey(at(parts, i), first, scalar, axis)
        count, is_needed, traits = count + length, is_needed | has_dtype, traits | own_traits
    if not is_needed:
        give_up("a join of arrays of several dtypes")
    made, count = filled(scalar, with_item(first.shape, axis, count), 0), 0
    for i in turns(size(parts)):
        count = _place(at(parts, i), made, axis, count)
    return view(made, made.shape, strides_of(made), 0, traits if made.ndim > 1 else 0)


@split
def _survey(part, first, scalar, axis):
    """A part's length along the axis, whether it has the dtype of the whole, and the traits that it passes on."""
    if part.ndim != first.ndim or without_item(part.shape, axis) != without_item(first.shape, axis):
        give_up()
    if promoted(scalar_of(part), scalar) is not scalar:  # as an empty list is one of floats
        give_up("a join of arrays of several dtypes")
    return part.shape[axis], scalar_of(part) is scalar, inherited_traits(part)


@split
def _place(part, whole, axis, start):
    if part.ndim != whole.ndim:
        give_up()
    _run(whole, axis, start, part.shape[axis])[:] = part
    return start + part.shape[axis]
