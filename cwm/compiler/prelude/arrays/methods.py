"""The attributes and methods of an array."""

import sys

import numpy as np

from cwm.compiler.prelude.arrays import reductions, searching, shaping
from cwm.compiler.prelude.arrays.creation import laid_out_like, product_of
from cwm.compiler.prelude.arrays.dtypes import named
from cwm.compiler.prelude.core import from_start
from cwm.compiler.primitives.arrays import cast, copied, number_in, numbers_in, scalar_of, shape_of
from cwm.compiler.primitives.control import give_up, turns
from cwm.compiler.primitives.heap import at, blank, new, put, size, wrap
from cwm.compiler.primitives.markers import models, replaces
from cwm.compiler.reading.arrays import FLOATS

replaces(np.shape)(lambda a, /: np.asarray(a).shape)
replaces(np.ndim)(lambda a, /: 0 if isinstance(a, (int, float, np.generic)) else np.asarray(a).ndim)


@replaces(np.atleast_1d)
def atleast_1d(a, /):
    return np.array([a]) if isinstance(a, (int, float, np.generic)) else np.asarray(a)


@models(np.ndarray)
class ArrayMethods:
    shape = property(lambda self: shape_of(self))
    ndim = property(lambda self: size(shape_of(self)))
    size = property(lambda self: product_of(shape_of(self)))
    dtype = property(lambda self: np.dtype(scalar_of(self)))
    itemsize = property(lambda self: self.dtype.itemsize)
    T = property(shaping.transpose)
    flat = property(lambda self: new(np.flatiter, _items=self, _next=0))

    flatten, ravel, reshape = shaping.flatten, shaping.ravel, shaping.reshape
    transpose, diagonal, nonzero = shaping.transpose, shaping.diagonal, searching.nonzero
    sum, prod, mean, trace = reductions.sum_, reductions.prod, reductions.mean, reductions.trace
    all, any, min, max = reductions.all_, reductions.any_, reductions.min_, reductions.max_
    argmin, argmax, cumsum, dot = reductions.argmin, reductions.argmax, reductions.cumsum, reductions.dot

    __matmul__, swapaxes = dot, shaping.swapaxes

    def __bool__(self):
        return bool(self.item())

    def __abs__(self):
        return np.absolute(self)

    def __iter__(self):
        return (self[i] for i in turns(len(self)))

    def __contains__(self, wanted):
        return bool((self == wanted).any())

    def clip(self, min=None, max=None):
        return np.clip(self, min, max)

    def copy(self):
        return copied(self, scalar_of(self))

    def astype(self, dtype):
        return laid_out_like(copied(self, named(dtype)), self)

    def fill(self, value, /):
        self[:] = cast(scalar_of(self), value)

    def sort(self):
        self[:] = np.sort(self)

    def item(self, *place):
        if size(place) > 1:
            return number_in(self[place]) if size(place) == self.ndim else give_up()
        return number_in(self.flat[at(place, 0) if size(place) else 0 if self.size == 1 else give_up()])

    def tolist(self):
        made = blank(list, len(self))
        for i in turns(len(self)):
            put(made, i, self[i].tolist())
        return made

    def tobytes(self):
        if scalar_of(self) in FLOATS or sys.byteorder != "little":
            give_up("the bytes of this array")
        width = self.itemsize
        made, count = blank(bytes, self.size * width), 0
        for number in numbers_in(self):
            for i in range(width):
                put(made, count + i, number >> 8 * i & 255)
            count += width
        return made


@models(np.flatiter)
class FlatView:
    """`array.flat`, to index, or to go through once. `_next` is set from then on."""

    def __len__(self):
        return self._items.size

    def __iter__(self):
        self._next = give_up("an array's `flat` that is used twice") if self._next else 1
        return (wrap(scalar_of(self._items), number) for number in numbers_in(self._items))

    def __getitem__(self, place):
        return self._items[_unravelled(self, place)]

    def __setitem__(self, place, value):
        self._items[_unravelled(self, place)] = value


def _unravelled(flat, place):
    if flat._next or isinstance(place, bool):  # an index would take it back to its start
        give_up("this use of an array's `flat`")
    return np.unravel_index(from_start(place, len(flat)), flat._items.shape)
