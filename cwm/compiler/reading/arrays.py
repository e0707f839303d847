"""NumPy's classes, as the compiler tells them apart.

Arrays of each dtype and number of dimensions get a class of their own, so that code is compiled for each.
"""

from functools import cache
from math import prod
from typing import Any

import numpy as np

from cwm.compiler.errors import Unsupported
from cwm.compiler.words import HIGH, SMALLEST

INTEGERS = (np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.uint32, np.uint64)
FLOATS = (np.float32, np.float64)
NUMPY_SCALARS = frozenset({np.bool_, *INTEGERS, *FLOATS})
MOST_DIMENSIONS = 4
#: An array's traits: that it must not be written to, and that NumPy may lay its cells out in another order.
READ_ONLY, UNKNOWN_ORDER = 1, 2


class TypedArray(np.ndarray[Any, Any]):
    """What the classes that stand in for `ndarray` have in common. There is never an instance of one."""

    scalar_class: Any
    dimensions: int


@cache
def array_class(scalar: type, dimensions: int) -> type[TypedArray]:
    name = f"ndarray[{scalar.__name__}, {dimensions}]"
    return type(
        "ndarray", (TypedArray,), {"__qualname__": name, "scalar_class": scalar, "dimensions": dimensions}
    )


def compiled_class(thing: Any) -> type:
    """The class that the compiler gives an object."""
    cls = type(thing)
    if cls is np.ndarray and scalar_class_of(thing.dtype) and 0 < thing.ndim <= MOST_DIMENSIONS:
        return array_class(thing.dtype.type, thing.ndim)
    return cls


def is_numpy_class(cls: type) -> bool:
    return cls in NUMPY_SCALARS or issubclass(cls, TypedArray)


def scalar_class_of(dtype: Any) -> type | None:
    """The class of the scalars of a dtype, however that is written, if it is one that compiles."""
    try:
        dtype = np.dtype(dtype)
    except (TypeError, ValueError):
        return None
    return dtype.type if dtype.isnative and dtype.type in NUMPY_SCALARS else None


def parts_of(thing: Any) -> tuple[Any, ...]:
    """A scalar's number; or an array's cells, start, traits, shape and strides."""
    if isinstance(thing, np.generic):
        return (thing.item(),)
    cells = thing.ravel().tolist()
    if not all(cell == cell if type(cell) is float else SMALLEST <= cell <= HIGH for cell in cells):
        raise Unsupported("an array that holds NaN, or an integer beyond 64 bits")
    strides = (prod(thing.shape[axis + 1 :]) for axis in range(thing.ndim))
    traits = READ_ONLY * (not thing.flags.writeable) | UNKNOWN_ORDER * (not thing.flags.c_contiguous)
    return (cells, 0, traits, *thing.shape, *strides)
