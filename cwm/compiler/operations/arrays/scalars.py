"""NumPy's scalars. Each is a Pack around a plain bool, int or float, which its class can hold."""

import math
from typing import Any

import numpy as np

from cwm.compiler.emitting import flow, heap, numbers
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.kinds import FLOAT, ints
from cwm.compiler.inference.values import Const, Dyn, Operand, class_of
from cwm.compiler.reading.arrays import FLOATS, INTEGERS, NUMPY_SCALARS
from cwm.compiler.words import HIGH

_OUT_OF_RANGE = "a number that does not fit its dtype"


def number_in(c: Emitter, value: Operand) -> Operand:
    """The plain number in a NumPy scalar; anything else as it is."""
    cls = class_of(value)
    return within(cls, heap.item(c, value, Const(0))) if cls in NUMPY_SCALARS else value


def within(cls: Any, number: Operand) -> Operand:
    """A number that is known to fit a class of scalars, with the bounds that follow."""
    if cls in INTEGERS and isinstance(number, Dyn):
        low, high = _bounds(cls)
        return numbers.bounded(max(number.type.low, low), min(number.type.high, high), number.ssa)
    return number


def cast(c: Emitter, cls: Any, value: Operand, *, wraps: bool = False) -> Operand:
    """Any number as the plain one that a class of scalars holds for it. Unless it `wraps`, it has to fit."""

    def convert(one: Operand) -> Operand:
        if not numbers.is_number(number := number_in(c, one)):
            raise Unsupported(f"a {class_of(one).__name__} in an array")
        if cls is np.bool_:
            return number if class_of(number) is bool else numbers.nonzero(c, number)
        if cls in FLOATS:
            return _as_float(c, cls, number)
        if class_of(number) is float:
            return _as_integer(c, cls, numbers.integer(c, numbers.truncate(c, number)), wraps=False)
        return _as_integer(c, cls, numbers.integer(c, number), wraps=wraps)

    return flow.cases(c, value, convert)


def _as_float(c: Emitter, cls: Any, number: Operand) -> Operand:
    if isinstance(number, Const) and abs(number.value) < 2**53:
        return Const(float(cls(number.value)))
    exact = numbers.real(c, number)
    if cls is np.float64:
        return Dyn(FLOAT.type, exact)
    rounded = c.op(f"fpext float {c.op(f'fptrunc double {exact} to float')} to double")
    size = c.op(f"call double @llvm.fabs.f64(double {rounded})")
    is_finite = c.op(f"fcmp one double {size}, {c.raw(Const(math.inf))}")
    c.guard(c.op(f"or i1 {is_finite}, {c.op(f'fcmp oeq double {rounded}, {exact}')}"), _OUT_OF_RANGE)
    return Dyn(FLOAT.type, rounded)


def _as_integer(c: Emitter, cls: Any, number: Dyn, *, wraps: bool) -> Operand:
    low, high = _bounds(cls)
    if low <= number.type.low and number.type.high <= high:
        return within(cls, number)
    if wraps and cls is not np.uint64:  # of which only the lower half is held
        narrow = f"i{(high - low).bit_length()}"
        cut = c.op(f"trunc i64 {number.ssa} to {narrow}")
        return Dyn(ints(low, high), c.op(f"{'sext' if low else 'zext'} {narrow} {cut} to i64"))
    if number.type.high < low or high < number.type.low:
        raise Unsupported(_OUT_OF_RANGE)
    c.guard(c.op(f"icmp ule i64 {c.op(f'sub i64 {number.ssa}, {low}')}, {high - low}"), _OUT_OF_RANGE)
    return within(cls, number)


def _bounds(cls: Any) -> tuple[int, int]:
    limits = np.iinfo(cls)
    return limits.min, min(limits.max, HIGH)
