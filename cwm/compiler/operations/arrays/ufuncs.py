"""NumPy's operators and ufuncs. NumPy itself says in which dtype each is worked out."""

import warnings
from functools import cache, partial
from typing import Any

import numpy as np

from cwm.compiler.emitting import flow, numbers
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.values import Const, Operand, class_of
from cwm.compiler.operations.arrays import elementwise, scalars, views
from cwm.compiler.operations.arrays.views import ArrayView
from cwm.compiler.prelude.arrays import cellwise
from cwm.compiler.reading.arrays import INTEGERS, NUMPY_SCALARS, TypedArray, is_numpy_class

#: For each operator, as the `operator` module names it, its ufunc.
_ARITHMETIC: dict[str, Any] = {
    "add": np.add, "sub": np.subtract, "mul": np.multiply, "truediv": np.true_divide,
    "floordiv": np.floor_divide, "mod": np.remainder, "pow": np.power, "lshift": np.left_shift,
    "rshift": np.right_shift, "and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor,
}  # fmt: skip
_COMPARISONS: dict[str, Any] = {
    "eq": np.equal, "ne": np.not_equal, "lt": np.less, "le": np.less_equal, "gt": np.greater, "ge": np.greater_equal,
}  # fmt: skip
_UNARY: dict[str, Any] = {"neg": np.negative, "pos": np.positive, "invert": np.invert}
_BY_OPERATOR = _ARITHMETIC | _COMPARISONS | _UNARY
_LOGICAL: dict[Any, str] = {
    np.logical_and: "and",
    np.logical_or: "or",
    np.logical_xor: "xor",
    np.logical_not: "invert",
}
_OTHERS: dict[Any, str] = {
    np.absolute: "abs",
    np.sign: "sign",
    np.minimum: "min",
    np.maximum: "max",
    np.square: "square",
    np.sqrt: "sqrt",
    np.floor: "floor",
    np.ceil: "ceil",
}
#: For each ufunc that compiles, what it does.
NAMES = {ufunc: name for name, ufunc in _BY_OPERATOR.items()} | _LOGICAL | _OTHERS
#: What each does to bools, where that is another operator.
_ON_BOOLS = {"add": "or", "mul": "and", "min": "and", "max": "or"}


def takes(name: str, *values: Operand) -> bool:
    """Whether NumPy answers for an operator on some values of one kind each."""
    classes = [class_of(value) for value in values]
    if name not in _BY_OPERATOR or not any(map(is_numpy_class, classes)):
        return False
    others = (
        (int, float, list, tuple, range)
        if any(issubclass(cls, TypedArray) for cls in classes)
        else (int, float)
    )
    return all(is_numpy_class(cls) or cls is bool or cls in others for cls in classes)


def operate(c: Emitter, name: str, *values: Operand, in_place: bool = False) -> Operand:
    result = apply(c, _BY_OPERATOR[name], *values)
    if not in_place or not issubclass(class_of(values[0]), TypedArray):
        return result
    target = views.view_of(c, values[0])

    def write_back(source: ArrayView) -> Operand:
        if not np.can_cast(source.scalar, target.scalar, "same_kind"):
            c.give_up()
        target.touch(c)
        elementwise.write(c, target, source)
        return values[0]

    return elementwise.each_operand(c, [result], write_back)


def apply(c: Emitter, ufunc: Any, *values: Operand) -> Operand:
    if len(values) != ufunc.nin:
        raise Unsupported(f"these arguments to {ufunc.__name__}")
    if c.program.keep(_are_warnings_errors, _are_warnings_errors):
        raise Unsupported("NumPy's arithmetic where its warnings are errors")
    return elementwise.each_operand(c, values, partial(_apply, c, ufunc))


def _apply(c: Emitter, ufunc: Any, *operands: ArrayView | Operand) -> Operand:
    classes = tuple(one.scalar if isinstance(one, ArrayView) else class_of(one) for one in operands)
    if (signature := _signature(ufunc, classes)) is None:
        raise Unsupported(f"{ufunc.__name__} of these dtypes")
    (working, result), name = signature, NAMES[ufunc]

    def prepared(number: Operand) -> Operand:
        return scalars.cast(c, working, number) if working else number

    def compute(*given: Operand) -> Operand:
        cast = [
            prepared(number) if isinstance(one, ArrayView) else number
            for one, number in zip(operands, given, strict=True)
        ]
        with flow.uncaught(c):
            return scalars.cast(c, result, _compute(c, name, working, *cast), wraps=True)

    ready = [one if isinstance(one, ArrayView) else prepared(scalars.number_in(c, one)) for one in operands]
    return elementwise.mapped(c, result, compute, *ready)


@cache
def _signature(ufunc: Any, classes: tuple[type, ...]) -> tuple[Any, Any] | None:
    """The class that the operands are cast to, or None if they are compared as they are; and that of the result."""
    if ufunc in _LOGICAL:
        return np.bool_, np.bool_
    if NAMES[ufunc] in _COMPARISONS and not any(issubclass(cls, float | np.floating) for cls in classes):
        return None, np.bool_
    if ufunc is np.power and {bool, np.bool_} & set(classes):  # the operator has short cuts of its own
        return None
    are_all_plain = not NUMPY_SCALARS & set(classes)
    dtypes = [cls if cls in (int, float) and not are_all_plain else np.dtype(cls) for cls in classes]
    try:
        *working, result = (dtype.type for dtype in ufunc.resolve_dtypes((*dtypes, None)))
    except TypeError:
        return None
    return (working[0], result) if len(set(working)) == 1 and {*working, result} <= NUMPY_SCALARS else None


def _compute(c: Emitter, name: str, cls: Any, *given: Operand) -> Operand:
    """An operation on plain numbers, before its result is wrapped."""
    if name in _COMPARISONS:
        is_true = numbers.compare(c, "eq" if name == "ne" else name, *given)
        return flow.negate(c, is_true) if name == "ne" else is_true
    if cls is np.bool_:
        name = _ON_BOOLS.get(name, name)
        if name == "invert":
            return flow.negate(c, *given)
    if name in ("min", "max") and cls in INTEGERS:
        return numbers.extreme(c, name, *given)
    if name in ("lshift", "rshift"):
        views.insist(c, numbers.compare(c, "lt", given[1], Const(np.iinfo(cls).bits)))
    if name in cellwise.OPERATIONS:
        return c.run(cellwise.OPERATIONS[name], *given)
    return numbers.arithmetic(c, name, *given)


def _are_warnings_errors() -> bool:
    """Whether the module has made NumPy raise where it would only warn, as of a scalar that wraps round."""
    actions = (action for action, _, category, *_ in warnings.filters if issubclass(RuntimeWarning, category))
    return "error" in actions or not {"ignore", "warn"}.issuperset(np.geterr().values())
