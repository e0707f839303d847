"""Finding, choosing, comparing and sorting cells."""

import itertools

import numpy as np

from cwm.compiler.prelude.arrays.cellwise import is_minus_zero
from cwm.compiler.prelude.arrays.creation import as_shape, product_of
from cwm.compiler.prelude.arrays.dtypes import answer_for
from cwm.compiler.prelude.arrays.shaping import on_array
from cwm.compiler.prelude.core import index, places_of
from cwm.compiler.primitives.arrays import cast, mapped, numbers_in, over, scalar_of
from cwm.compiler.primitives.control import by_kind, each, give_up, is_int
from cwm.compiler.primitives.heap import at, blank, put, size
from cwm.compiler.primitives.markers import replaces, split
from cwm.compiler.primitives.numbers import most, wrapping
from cwm.compiler.reading.arrays import FLOATS, UNKNOWN_ORDER


@on_array(np.flatnonzero)
def flatnonzero(array):
    places, place, count = blank(list, array.size + 1), 0, 0
    for number in numbers_in(array):
        put(places, count, place & 0xFFFFFFFF)
        place, count = wrapping("add", place, 1), wrapping("add", count, bool(number))
    return over(np.int64, places, (count & 0x7FFFFFFF,))


def _coordinate(place, shape, axis):
    return place // most(product_of(shape[axis + 1 :]), 1) % most(at(shape, axis), 1)


@on_array(np.nonzero)
def nonzero(array):
    if array.ndim == 1:
        return (flatnonzero(array),)
    found, columns = argwhere(array), ()
    for axis in each(places_of(array.ndim)):
        columns += (found[:, axis],)
    return columns


@on_array(np.argwhere)
def argwhere(array):
    places = flatnonzero(array)
    cells, count = blank(list, places.size * array.ndim), 0
    for place in numbers_in(places):
        for axis in each(places_of(array.ndim)):
            put(cells, count + axis, _coordinate(place, array.shape, axis))
        count += array.ndim
    return over(np.int64, cells, (places.size, array.ndim), UNKNOWN_ORDER)


@replaces(np.unravel_index)
def unravel_index(place, shape):
    shape, coordinates = as_shape(shape), ()
    if isinstance(place, bool) or not 0 <= index(place) < product_of(shape) or min(shape) < 0:
        give_up()
    for axis in each(places_of(size(shape))):
        coordinates += (np.int64(_coordinate(index(place), shape, axis)),)
    return coordinates


@replaces(np.ndindex)
def ndindex(first, /, *rest):
    ranges = ()
    for count in each(as_shape((first, *rest) if size(rest) else first)):
        ranges += (range(count) if count >= 0 else give_up(),)
    return itertools.product(*ranges)


@on_array(np.ndenumerate)
def ndenumerate(array):
    return ((place, array[place]) for place in np.ndindex(array.shape))


@split
def _as_operand(value):
    return value if isinstance(value, (int, float, np.generic)) else np.asarray(value)


@replaces(np.where)
def where(condition, /, *choices):
    if not size(choices):
        return np.nonzero(condition)
    return (
        _chosen(np.asarray(condition), _as_operand(choices[0]), _as_operand(choices[1]))
        if size(choices) == 2
        else give_up()
    )


@split
def _chosen(condition, first, second):
    scalar = answer_for(np.where, np.bool_, scalar_of(first), scalar_of(second))
    return mapped(
        scalar, lambda test, a, b: cast(scalar, a) if test else cast(scalar, b), condition, first, second
    )


@replaces(np.clip)
def clip(a, a_min, a_max):
    return _clipped(np.asarray(a) if isinstance(a, (list, tuple)) else a, a_min, a_max)


@split
def _clipped(value, low, high):
    if low is None or high is None:
        return np.minimum(value, high) if low is None else np.maximum(value, low)
    if not isinstance(value, (np.ndarray, np.generic)):
        value = (
            np.int64(value) if is_int(value) else np.float64(value) if isinstance(value, float) else give_up()
        )
    scalar = answer_for(np.clip, scalar_of(value), scalar_of(_as_operand(low)), scalar_of(_as_operand(high)))
    clipped = np.minimum(np.maximum(value, low), high)
    return clipped if scalar_of(clipped) is scalar else give_up("clip of these dtypes")


@on_array(np.isin)
def isin(array, test_elements):
    wanted = np.asarray(test_elements)
    return mapped(np.bool_, lambda number: by_kind(wanted, lambda one: _has(one, number)), array)


def _has(array, wanted):
    for number in numbers_in(array):  # noqa: SIM110
        if number == wanted:
            return True
    return False


@replaces(np.array_equal)
def array_equal(first, second, /):
    return _are_equal(np.asarray(first), np.asarray(second))


@split
def _are_equal(first, second):
    return first.ndim == second.ndim and first.shape == second.shape and bool((first == second).all())


@on_array(np.sort)
def sort(array):
    if array.ndim != 1:
        give_up("a sort of a matrix")
    return over(scalar_of(array), _sorted(array), array.shape)


def _sorted(array):
    numbers = [number for number in numbers_in(array)]  # noqa: C416
    for number in numbers:
        if isinstance(number, float) and is_minus_zero(number):  # it has no fixed place beside 0.0
            give_up()
    return sorted(numbers)


@on_array(np.argsort)
def argsort(array, *, kind=None):
    if array.ndim != 1 or kind not in (None, "stable"):
        give_up("this use of argsort")
    if kind is None and np.unique(array).size < array.size:
        give_up("an argsort with ties, whose order depends on the processor")
    return over(np.int64, sorted(range(len(array)), key=lambda place: array.item(place)), array.shape)


@on_array(np.setdiff1d)
def setdiff1d(array, other):
    distinct = np.unique(array)
    return distinct[~np.isin(distinct, other)]


@on_array(np.unique)
def unique(array, return_counts=False):
    distinct, counts = [], []
    for number in _sorted(array):
        if not distinct or distinct[-1] != number:
            distinct.append(number)
            counts.append(0)
        counts[-1] += 1
    values = over(scalar_of(array), distinct, (len(distinct),))
    return (values, over(np.int64, counts, (len(counts),))) if return_counts else values


@on_array(np.bincount)
def bincount(array, *, minlength=0):
    if not array.size or array.ndim != 1 or scalar_of(array) in FLOATS or array.min() < 0 or minlength < 0:
        give_up()
    counts = np.zeros(max(int(array.max()) + 1, minlength), int)
    for number in numbers_in(array):
        counts[+number] += 1
    return counts
