"""Sums, tests and extremes, of all of an array or along an axis."""

import operator

import numpy as np

from cwm.compiler.prelude.arrays.cellwise import OPERATIONS, is_minus_zero
from cwm.compiler.prelude.arrays.creation import laid_out_like
from cwm.compiler.prelude.arrays.dtypes import answer_for, as_scalar, named
from cwm.compiler.prelude.arrays.shaping import axis_of, diagonal, on_array, without_item
from cwm.compiler.primitives.arrays import cast, numbers_in, over, scalar_of, strides_of, view
from cwm.compiler.primitives.control import give_up, turns
from cwm.compiler.primitives.heap import at, push, size
from cwm.compiler.primitives.numbers import wrapping
from cwm.compiler.reading.arrays import FLOATS

#: Floats that are whole multiples of 1 / _FINEST, and add up to less than _LARGEST, do so exactly in any order.
_FINEST, _LARGEST = 256, 2**16


def _reduced(array, axis, scalar, reduce):
    if axis is None:
        return as_scalar(scalar, reduce(array))
    axis = axis_of(axis, array.ndim)
    if array.ndim == 1:
        return as_scalar(scalar, reduce(array))
    shape, strides = array.shape, strides_of(array)
    if not shape[axis]:
        give_up()
    cells = []
    for offset in _offsets(without_item(shape, axis), without_item(strides, axis)):
        push(cells, cast(scalar, reduce(view(array, (shape[axis],), (strides[axis],), offset))))
    return laid_out_like(over(scalar, cells, without_item(shape, axis)), array)


def _offsets(shape, strides):
    for i in turns(at(shape, 0)):
        if size(shape) == 1:
            yield i * at(strides, 0)
        else:
            for inner in _offsets(shape[1:], strides[1:]):
                yield i * at(strides, 0) + inner


def _reduction(reduce, *originals):
    original = originals[0]
    return on_array(*originals)(
        lambda array, axis=None: _reduced(array, axis, answer_for(original, scalar_of(array)), reduce)
    )


def _total(array):
    """NumPy adds floats up in an order of its own, so they must be such that no order rounds."""
    total, bulk, is_signed = 0, 0, array.size > 0
    for number in numbers_in(array):
        total += number
        if isinstance(number, float):
            bulk, is_signed = bulk + abs(number), is_signed and is_minus_zero(number)
            if not bulk < _LARGEST or number * _FINEST != int(number * _FINEST):
                give_up("a sum of an array of floats that may be rounded")
    return give_up("a sum of minus zeros") if scalar_of(array) in FLOATS and is_signed else total


def _product(array):
    product = 1
    for number in numbers_in(array):
        product *= give_up("a product of an array of floats") if isinstance(number, float) else number
    return product


def _all(array):
    for number in numbers_in(array):  # noqa: SIM110
        if not number:
            return False
    return True


def _any(array):
    for number in numbers_in(array):  # noqa: SIM110
        if number:
            return True
    return False


def _count(array):
    count = 0
    for number in numbers_in(array):
        count = wrapping("add", count, bool(number))
    return count & 0xFFFFFFFF


def _first(array):
    for number in numbers_in(array):
        return number
    return give_up()


def _extreme(array, pick):
    best = _first(array)
    for number in numbers_in(array):
        best = pick(best, number)
    return best


def _place_of_extreme(array, is_better):
    best, found = _first(array), 0
    for place, number in enumerate(numbers_in(array)):
        if is_better(number, best):
            best, found = number, place
    return found


def _mean(array):
    return _total(array) / array.size if array.size else give_up()


@on_array(np.sum)
def sum_(array, axis=None, dtype=None):
    if dtype is None:
        return _reduced(array, axis, answer_for(np.sum, scalar_of(array)), _total)
    return _reduced(array.astype(dtype), axis, named(dtype), _total)


prod = _reduction(_product, np.prod)
mean = _reduction(_mean, np.mean)
all_ = _reduction(_all, np.all)
any_ = _reduction(_any, np.any)
min_ = _reduction(lambda array: _extreme(array, OPERATIONS["min"]), np.min, np.amin)
max_ = _reduction(lambda array: _extreme(array, OPERATIONS["max"]), np.max, np.amax)
argmin = _reduction(lambda array: _place_of_extreme(array, operator.lt), np.argmin)
argmax = _reduction(lambda array: _place_of_extreme(array, operator.gt), np.argmax)


@on_array(np.count_nonzero)
def count_nonzero(array, axis=None):
    return _reduced(
        array, axis, answer_for(np.count_nonzero, scalar_of(array)) if axis is None else np.int64, _count
    )


@on_array(np.trace)
def trace(array, offset=0):
    return sum_(diagonal(array, offset))


@on_array(np.cumsum)
def cumsum(array):
    scalar, cells, total = answer_for(np.cumsum, scalar_of(array)), [], None
    for number in numbers_in(array):
        total = cast(scalar, number if total is None else total + number)
        push(cells, total)
    return over(scalar, cells, (array.size,))


@on_array(np.diff)
def diff(array):
    later, earlier = array[..., 1:], array[..., :-1]
    return later != earlier if scalar_of(array) is np.bool_ else later - earlier


@on_array(np.dot)
def dot(array, other):
    products = array * np.asarray(other)
    if array.ndim > 2 or np.shape(other) != array.shape[-1:] or scalar_of(products) is np.bool_:
        give_up("a product of matrices")
    return _reduced(products, -1, scalar_of(products), _total)


@on_array(np.linalg.norm)
def norm(array, ord=None):
    if array.ndim != 1 or scalar_of(array) is np.float32:
        give_up("the norm of this array")
    reals = array.astype(np.float64)
    if ord is None or ord == 2:
        return np.sqrt((reals * reals).sum())
    return np.abs(reals).sum() if ord == 1 else give_up("this norm")
