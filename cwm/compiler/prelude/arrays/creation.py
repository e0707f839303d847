"""New arrays."""

import numpy as np

from cwm.compiler.prelude.arrays.dtypes import evidence, named, promoted, require_evidence
from cwm.compiler.prelude.core import index, places_of
from cwm.compiler.primitives.arrays import (
    cast,
    filled,
    inherited_traits,
    leaf_classes,
    numbers_in,
    over,
    scalar_of,
    strides_of,
    view,
)
from cwm.compiler.primitives.control import by_kind, each, give_up, is_constant, is_int, turns
from cwm.compiler.primitives.heap import at, blank, put, size
from cwm.compiler.primitives.markers import replaces, split

_NESTED = (list, tuple, range)


@split
def as_shape(shape):
    """An int, or a sequence of them whose length is known, as a tuple."""
    if not isinstance(shape, (list, tuple)):
        return (index(shape),)
    if not is_constant(size(shape)) or not size(shape):
        give_up("an array whose number of dimensions varies, or is 0")
    sizes = ()
    for axis in each(places_of(size(shape))):
        sizes += (index(at(shape, axis)),)
    return sizes


@replaces(np.full)
@split
def full(shape, fill_value, dtype=None):
    shape = as_shape(shape)
    for count in each(shape):
        if count < 0:
            give_up()
    return filled(named(scalar_of(fill_value) if dtype is None else dtype), shape, fill_value)


@replaces(np.full_like)
@split
def full_like(a, fill_value, dtype=None):
    return by_kind(np.asarray(a), lambda model: _like(model, fill_value, dtype))


def laid_out_like(made, model):
    """A new array, as one that NumPy lays out like another."""
    return view(made, made.shape, strides_of(made), 0, inherited_traits(model)) if made.ndim > 1 else made


def _like(model, value, dtype):
    return laid_out_like(
        filled(scalar_of(model) if dtype is None else named(dtype), model.shape, value), model
    )


replaces(np.zeros)(lambda shape, dtype=None: full(shape, 0, named(dtype)))
replaces(np.ones)(lambda shape, dtype=None: full(shape, 1, named(dtype)))
replaces(np.zeros_like)(lambda a, dtype=None: full_like(a, 0, dtype))
replaces(np.ones_like)(lambda a, dtype=None: full_like(a, 1, dtype))


@replaces(np.empty)
def empty_array(shape, dtype=None):
    return give_up("an array whose cells are not set") if (made := np.zeros(shape, dtype)).size else made


@replaces(np.eye, np.identity)
def eye(count, /, *, dtype=None):
    made = np.zeros((count, count), dtype)
    for i in turns(len(made)):
        made[i, i] = 1
    return made


@replaces(np.arange)
def arange(*bounds, dtype=None):
    for bound in each(bounds):
        if not is_int(bound) and not isinstance(bound, np.int64):
            give_up("arange of anything but ints")
    numbers, scalar = range(*bounds), named(int if dtype is None else dtype)
    if scalar is np.bool_ or scalar is np.float32:
        give_up("arange of this dtype")
    return over(scalar, [cast(scalar, number) for number in numbers], (len(numbers),))


@replaces(np.array)
@split
def array(items, /, dtype=None, *, copy=True):
    if copy is not True:
        give_up("these arguments to array")
    if isinstance(items, np.ndarray):
        return items.astype(scalar_of(items) if dtype is None else dtype)
    if not isinstance(items, _NESTED):
        give_up("an array that is not made from a list")
    if not len(items):
        return over(named(dtype), [], (0,))
    scalar = promoted(*leaf_classes(items)) if dtype is None else named(dtype)
    if scalar is None:
        give_up("an array of anything but numbers")
    shape = _shape_in(items)
    cells = blank(list, product_of(shape))
    shown = _fill(cells, 0, items, shape, scalar)
    if dtype is None:
        require_evidence(shown, scalar, leaf_classes(items))
    return over(scalar, cells, shape)


@replaces(np.asarray)
@split
def asarray(items, /, dtype=None):
    if isinstance(items, np.ndarray) and (dtype is None or named(dtype) is scalar_of(items)):
        return items
    return array(items, dtype)


replaces(np.copy)(lambda a, /: array(a))


def as_indices(items):
    """A list as an array's index, where an empty one counts as ints."""
    return array(items) if len(items) else over(np.int64, [], (0,))


def product_of(shape):
    count = 1
    for length in each(shape):
        count *= length
    return count


@split
def _shape_in(items):
    if isinstance(items, np.ndarray):
        return items.shape
    if not isinstance(items, _NESTED):
        return ()
    return (len(items), *_shape_in(items[0])) if len(items) else give_up()


@split
def _fill(cells, start, items, shape, scalar):
    """Put the numbers of nested sequences into cells, and give their `evidence`."""
    if not is_constant(size(shape)):
        give_up("an array whose number of dimensions varies")
    if not size(shape):
        put(cells, start, cast(scalar, items))
        return evidence(scalar, scalar_of(items))
    if isinstance(items, np.ndarray):
        if items.shape != shape:
            give_up()
        for number in numbers_in(items):
            put(cells, start, cast(scalar, number))
            start += 1
        return evidence(scalar, scalar_of(items))
    if not isinstance(items, _NESTED) or len(items) != at(shape, 0):
        give_up()
    shown, inner = 0, shape[1:]
    for i in turns(at(shape, 0)):
        shown |= _fill(cells, start + i * product_of(inner), items[i], inner, scalar)
    return shown
