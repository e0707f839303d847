"""New arrays that are put together from runs of others."""

import numpy as np

from cwm.compiler.prelude.arrays.creation import laid_out_like
from cwm.compiler.prelude.arrays.dtypes import evidence, promoted, require_evidence
from cwm.compiler.prelude.arrays.shaping import axis_of, flatten, on_array, reshape, with_item, without_item
from cwm.compiler.prelude.core import index
from cwm.compiler.primitives.arrays import (
    cast,
    filled,
    inherited_traits,
    leaf_classes,
    over,
    scalar_of,
    strides_of,
    view,
)
from cwm.compiler.primitives.control import by_kind, each, give_up, turns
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


@replaces(np.column_stack)
def column_stack(arrays, /):
    return _joined(arrays, lambda one: _with_new_axis(one, 1) if one.ndim == 1 else one, 1)


@on_array(np.tile)
def tile(array, reps):
    return filled(scalar_of(array), (_count(reps), len(_vector(array))), array).flatten()


@on_array(np.repeat)
def repeat_cells(array, repeats):
    return filled(scalar_of(array), (array.size, _count(repeats)), flatten(array)[:, None]).flatten()


@on_array(np.pad)
def pad(array, pad_width, mode="constant", *, constant_values=0):
    width, shape, inside = _count(pad_width), (), ()
    for length in each(array.shape):
        shape, inside = (*shape, length + 2 * width), (*inside, slice(width, width + length))
    made = filled(scalar_of(array), shape, cast(scalar_of(array), constant_values))
    made[inside] = array if mode == "constant" else give_up("this mode of pad")
    return laid_out_like(made, array)


@on_array(np.delete)
def delete(array, place):
    numbers = _vector(array).tolist()
    del numbers[_place_in(numbers, place, len(numbers) - 1)]
    return over(scalar_of(array), numbers, (len(numbers),))


@on_array(np.insert)
def insert(array, place, value):
    numbers = _vector(array).tolist()
    numbers.insert(_place_in(numbers, place, len(numbers)), cast(scalar_of(array), value))
    return over(scalar_of(array), numbers, (len(numbers),))


def _place_in(numbers, place, last):
    return give_up() if isinstance(place, bool) or not -len(numbers) <= index(place) <= last else index(place)


def _count(count):
    return give_up() if isinstance(count, bool) or index(count) < 0 else index(count)


def _vector(array):
    return array if array.ndim == 1 else give_up("this function of a matrix")


def _as_row(array):
    return flatten(array) if array.ndim > 1 else array


@on_array(np.expand_dims)
def _with_new_axis(array, axis):
    axis, shape, strides = axis_of(axis, array.ndim + 1), array.shape, strides_of(array)
    return view(array, (*shape[:axis], 1, *shape[axis:]), (*strides[:axis], 0, *strides[axis:]))


@split
def _joined(items, prepare, axis):
    """Some arrays one after another: along an axis, or else as `hstack` has them."""
    if not isinstance(items, (list, tuple)) or not size(items):
        give_up("this join of arrays")
    if promoted(*leaf_classes(items)) is None:
        give_up("an array of anything but numbers")
    parts = [by_kind(_at_least_a_row(item, prepare), prepare) for item in items]
    return by_kind(at(parts, 0), lambda first: _along(parts, first, leaf_classes(items), axis))


@split
def _at_least_a_row(item, prepare):
    return (
        np.array([item])
        if prepare is _as_row and isinstance(item, (int, float, np.generic))
        else np.asarray(item)
    )


def _along(parts, first, classes, axis):
    scalar = promoted(*classes)
    axis = least(first.ndim - 1, 1) if axis is None else axis_of(axis, first.ndim)
    count = shown = traits = 0
    for i in turns(size(parts)):
        length, own_evidence, own_traits = _survey(at(parts, i), first, scalar, axis)
        count, shown, traits = count + length, shown | own_evidence, traits | own_traits
    require_evidence(shown, scalar, classes)
    made, count = filled(scalar, with_item(first.shape, axis, count), 0), 0
    for i in turns(size(parts)):
        count = _place(at(parts, i), made, axis, count)
    return view(made, made.shape, strides_of(made), 0, traits if made.ndim > 1 else 0)


@split
def _survey(part, first, scalar, axis):
    """A part's length along the axis, its `evidence`, and the traits that it passes on."""
    if part.ndim != first.ndim or without_item(part.shape, axis) != without_item(first.shape, axis):
        give_up()
    if promoted(scalar_of(part), scalar) is not scalar:  # as an empty list is one of floats
        give_up("a join of arrays of several dtypes")
    return part.shape[axis], evidence(scalar, scalar_of(part)), inherited_traits(part)


@split
def _place(part, whole, axis, start):
    if part.ndim != whole.ndim:
        give_up()
    _run(whole, axis, start, part.shape[axis])[:] = part
    return start + part.shape[axis]
