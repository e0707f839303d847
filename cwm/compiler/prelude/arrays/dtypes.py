"""Dtypes, which are always known while compiling, and NumPy's scalars."""

import operator

import numpy as np

from cwm.compiler.primitives.arrays import cast, number_in
from cwm.compiler.primitives.control import give_up
from cwm.compiler.primitives.heap import wrap
from cwm.compiler.primitives.markers import models, replaces, static
from cwm.compiler.reading.arrays import NUMPY_SCALARS, scalar_class_of

_NUMBERS = NUMPY_SCALARS | {bool, int, float}


@static
def _scalar_named(dtype):
    return scalar_class_of(dtype)


def named(dtype):
    """The class of the scalars of a dtype, however that is written."""
    return give_up("an array of this dtype") if _scalar_named(dtype) is None else _scalar_named(dtype)


@static
def promoted(*classes):
    """The class that holds the numbers of some others, none of which gives way as a plain number would."""
    return scalar_class_of(np.result_type(*classes)) if classes and {*classes} <= _NUMBERS else None


@static
def evidence(scalar, *classes):
    """Bits for what some numbers show: that there are numbers of their classes, or outright that `scalar` is needed."""
    found = [promoted(cls) for cls in classes]
    return -1 if scalar in found else sum({1 << np.dtype(cls).num for cls in found if cls})


def require_evidence(shown, scalar, classes):
    """The dtype that some classes call for is right only if the numbers at hand have shown that."""
    if shown != -1 and shown != evidence(scalar, *classes):
        give_up("an array of numbers whose classes vary")


@static
def answer_class(function, *classes):
    """The class of the scalars that a function of NumPy's gives for arrays, or plain numbers, of some classes."""
    specimens = [np.ones((1, 1), cls) if cls in NUMPY_SCALARS else cls(1) for cls in classes]
    try:
        answer = function(*specimens)
    except (TypeError, ValueError):
        return None
    return int if type(answer) is int else scalar_class_of(answer.dtype)


def answer_for(function, *classes):
    found = answer_class(function, *classes)
    return give_up("this function on these dtypes") if found is None else found


def as_scalar(scalar, number):
    return number if scalar is int else wrap(scalar, cast(scalar, number))


def _maker(scalar):
    return lambda value=0, /: as_scalar(scalar, value)


for scalar in NUMPY_SCALARS:
    replaces(scalar)(_maker(scalar))


def _asking(function):
    """A function of dtypes, which NumPy answers while compiling."""

    @static
    def answer(*dtypes):
        try:
            return function(*dtypes)
        except (TypeError, ValueError):
            return None

    return lambda *dtypes: give_up() if answer(*dtypes) is None else answer(*dtypes)


for function in (np.dtype, np.iinfo, np.issubdtype, np.can_cast):
    replaces(function)(_asking(function))

_attribute = static(lambda owner, name: getattr(owner, name))
_is_equal = _asking(operator.eq)


@models(np.dtype)
class Dtype:
    type = property(lambda self: _attribute(self, "type"))
    itemsize = property(lambda self: _attribute(self, "itemsize"))
    kind = property(lambda self: _attribute(self, "kind"))

    def __eq__(self, other):
        return _is_equal(self, other)


@models(np.iinfo)
class IntegerLimits:
    min = property(lambda self: _attribute(self, "min"))
    max = property(lambda self: _attribute(self, "max"))


@models(*NUMPY_SCALARS)
class NumpyScalar:
    dtype = property(lambda self: np.dtype(type(self)))
    shape = property(lambda self: ())
    itemsize = property(lambda self: self.dtype.itemsize)
    ndim = property(lambda self: 0)
    size = property(lambda self: 1)

    def __abs__(self):
        return np.absolute(self)

    def item(self):
        return number_in(self)

    tolist = item

    def copy(self):
        return self

    def astype(self, dtype, /):
        return wrap(named(dtype), cast(named(dtype), self, True))

    def any(self):
        return np.bool_(self)

    all = any
