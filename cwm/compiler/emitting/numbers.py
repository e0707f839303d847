"""Arithmetic on ints, bools and floats. Each int has bounds, and only checks that can fail are emitted."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.emitting.flow import cases, require
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.kinds import BOOL, FLOAT, Type, ints
from cwm.compiler.inference.values import Const, Dyn, Operand, class_of
from cwm.compiler.words import HIGH, LOW

_OVERFLOW = "an integer beyond 64 bits"
_EXACT = 2**53
_RINGS: dict[str, Callable[[int, int], int]] = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
_PREDICATES = {"eq": "eq", "lt": "slt", "le": "sle", "gt": "sgt", "ge": "sge"}


def is_number(value: Operand) -> bool:
    return class_of(value) in (int, bool, float)


def integer(c: Emitter, value: Operand) -> Dyn:
    """An int or a bool as an int in a register."""
    if isinstance(value, Const) and type(value.value) in (int, bool):
        if not LOW <= value.value <= HIGH:
            raise Unsupported(_OVERFLOW)
        return Dyn(ints(int(value.value), int(value.value)), str(int(value.value)))
    if isinstance(value, Dyn) and not value.type.kind:
        return integer(c, cases(c, value, lambda one: integer(c, one)))
    if not isinstance(value, Dyn) or class_of(value) not in (int, bool):
        raise Unsupported(f"a {class_of(value).__name__} in place of an int")
    return Dyn(ints(0, 1), c.op(f"zext i1 {value.ssa} to i64")) if value.type.kind is BOOL else value


def real(c: Emitter, value: Operand) -> str:
    """A number as a double, which must hold it exactly."""
    if isinstance(value, Dyn) and not value.type.kind:
        return c.raw(cases(c, value, lambda one: Dyn(FLOAT.type, real(c, one))))
    if class_of(value) is float:
        if isinstance(value, Const) and value.value != value.value:
            raise Unsupported("NaN")
        return c.raw(value)
    whole = integer(c, value)
    if max(-whole.type.low, whole.type.high) > _EXACT:
        shifted = c.op(f"add i64 {whole.ssa}, {_EXACT}")
        c.guard(c.op(f"icmp ule i64 {shifted}, {2 * _EXACT}"), "a float made from a huge integer")
    return c.op(f"sitofp i64 {whole.ssa} to double")


def truncate(c: Emitter, value: Operand) -> Operand:
    """A float as an int, rounded towards zero."""
    number = real(c, value)
    size = c.op(f"call double @llvm.fabs.f64(double {number})")
    c.guard(c.op(f"fcmp olt double {size}, {c.raw(Const(2.0**62))}"), _OVERFLOW)
    return Dyn(ints(-(2**62), 2**62), c.op(f"fptosi double {number} to i64"))


def libm(c: Emitter, name: str, arguments: Sequence[Operand]) -> Operand:
    passed = ", ".join(f"double {real(c, argument)}" for argument in arguments)
    return _unless_nan(c, c.op(f"call double @{name}({passed}) nobuiltin"))


def bounded(low: int, high: int, ssa: str) -> Operand:
    """An int in a register, or a constant if its bounds leave no choice."""
    return Const(low) if low == high and LOW <= low <= HIGH else Dyn(ints(low, high), ssa)


def arithmetic(c: Emitter, name: str, left: Operand, right: Operand) -> Operand:
    """Apply an operator, named as in the `operator` module, to two numbers."""
    classes = {class_of(left), class_of(right)}
    if float in classes or name == "truediv":
        return _floating(c, name, left, right)
    if classes == {bool} and name in ("and", "or", "xor"):
        return c.flag(f"{name} i1 {c.raw(left)}, {c.raw(right)}")
    a, b = integer(c, left), integer(c, right)
    if name in _RINGS:
        return _ring(c, name, a, b)
    if name in ("floordiv", "mod"):
        return _divide(c, name, a, b)
    if name in ("lshift", "rshift"):
        return _shift(c, name, a, b)
    if name not in ("and", "or", "xor"):
        c.give_up()
    size = 1 << max(a.type.high, b.type.high, ~a.type.low, ~b.type.low).bit_length()
    masks = [side.type.high for side in (a, b) if side.type.low >= 0]
    low, high = (0 if len(masks) == 2 else -size), size - 1
    if name == "and" and masks:
        low, high = 0, min(masks)
    return bounded(low, high, c.op(f"{name} i64 {a.ssa}, {b.ssa}"))


def compare(c: Emitter, name: str, left: Operand, right: Operand) -> Operand:
    """Compare two numbers by eq, lt, le, gt or ge."""
    if float in (class_of(left), class_of(right)):
        return c.flag(f"fcmp o{name} double {real(c, left)}, {real(c, right)}")
    a, b = integer(c, left), integer(c, right)
    if name in ("gt", "ge"):
        name, a, b = "l" + name[1], b, a
    x, y = a.type, b.type
    if name == "eq":
        both = ints(max(x.low, y.low), min(x.high, y.high))
        if both.low > both.high or x.low == x.high == y.low == y.high:
            return Const(both.low <= both.high)
        implies = ((a, both, _except(x, y)), (b, both, _except(y, x)))
    else:
        gap = int(name == "lt")
        if x.high + gap <= y.low or x.low + gap > y.high:
            return Const(x.high + gap <= y.low)
        implies = (
            (a, ints(x.low, min(x.high, y.high - gap)), ints(max(x.low, y.low + 1 - gap), x.high)),
            (b, ints(max(y.low, x.low + gap), y.high), ints(y.low, min(y.high, x.high - 1 + gap))),
        )
    return Dyn(BOOL.type, c.op(f"icmp {_PREDICATES[name]} i64 {a.ssa}, {b.ssa}"), implies=implies)


def nonzero(c: Emitter, value: Operand) -> Operand:
    if class_of(value) is float:
        return c.flag(f"fcmp one double {real(c, value)}, 0.0")
    whole = integer(c, value)
    if whole.type.low > 0 or whole.type.high < 0 or whole.type.low == whole.type.high:
        return Const(whole.type.low != 0)
    return c.flag(f"icmp ne i64 {whole.ssa}, 0")


def extreme(c: Emitter, name: str, left: Operand, right: Operand) -> Operand:
    """The min or the max of two ints, without a branch."""
    a, b = integer(c, left), integer(c, right)
    pick: Any = min if name == "min" else max
    if a.type.high <= b.type.low or b.type.high <= a.type.low:
        chosen = a if (a.type.high <= b.type.low) == (name == "min") else b
        return bounded(chosen.type.low, chosen.type.high, chosen.ssa)
    ssa = c.op(f"call i64 @llvm.s{name}.i64(i64 {a.ssa}, i64 {b.ssa})")
    return bounded(pick(a.type.low, b.type.low), pick(a.type.high, b.type.high), ssa)


def _except(whole: Type, part: Type) -> Type:
    if part.low != part.high:
        return whole
    return ints(whole.low + (whole.low == part.low), whole.high - (whole.high == part.low))


def _ring(c: Emitter, name: str, a: Dyn, b: Dyn) -> Operand:
    for one, other in ((a, b), (b, a))[: 1 if name == "sub" else 2]:
        if other.type.low == other.type.high == (name == "mul"):  # it changes nothing
            return bounded(one.type.low, one.type.high, one.ssa)
    corners = [_RINGS[name](x, y) for x in (a.type.low, a.type.high) for y in (b.type.low, b.type.high)]
    low, high = min(corners), max(corners)
    if low >= LOW and high <= HIGH:
        if low == high:
            return Const(low)
        return bounded(low, high, c.op(f"{name} nsw i64 {a.ssa}, {b.ssa}"))
    if low > HIGH or high < LOW:
        raise Unsupported(_OVERFLOW)
    pair = c.op(f"call {{i64, i1}} @llvm.s{name}.with.overflow.i64(i64 {a.ssa}, i64 {b.ssa})")
    c.guard(c.op(f"extractvalue {{i64, i1}} {pair}, 1"), _OVERFLOW, unless=True)
    return bounded(low, high, c.op(f"extractvalue {{i64, i1}} {pair}, 0"))


def _divide(c: Emitter, name: str, a: Dyn, b: Dyn) -> Operand:
    require(c, nonzero(c, b), ZeroDivisionError)
    x, y = a.type, b.type
    if name == "mod":
        low, high = min(y.low + 1, 0), max(y.high - 1, 0)
    elif y.low >= 0:
        corners = [top // max(bottom, 1) for top in (x.low, x.high) for bottom in (y.low, y.high)]
        low, high = min(corners), max(corners)
    else:
        low, high = -max(-x.low, x.high), max(-x.low, x.high)
    if x.low >= 0 and y.low >= 0:
        instruction = "urem" if name == "mod" else "udiv"
        if max(x.high, y.high) >= 2**32:
            return bounded(low, high, c.op(f"{instruction} i64 {a.ssa}, {b.ssa}"))
        top, bottom = (c.op(f"trunc i64 {side.ssa} to i32") for side in (a, b))
        return bounded(low, high, c.op(f"zext i32 {c.op(f'{instruction} i32 {top}, {bottom}')} to i64"))
    if y.low > 0:  # for a < 0, a // b is ~(~a // b)
        sign = c.op(f"ashr i64 {a.ssa}, 63")
        quotient = c.op(f"udiv i64 {c.op(f'xor i64 {a.ssa}, {sign}')}, {b.ssa}")
        quotient = c.op(f"xor i64 {quotient}, {sign}")
    else:
        c.guard(c.op(f"icmp ne i64 {a.ssa}, {LOW}"), _OVERFLOW)
        rest = c.op(f"srem i64 {a.ssa}, {b.ssa}")
        opposed = c.op(f"icmp slt i64 {c.op(f'xor i64 {rest}, {b.ssa}')}, 0")
        down = c.op(f"zext i1 {c.op(f'and i1 {opposed}, ' + c.op(f'icmp ne i64 {rest}, 0'))} to i64")
        quotient = c.op(f"sub i64 {c.op(f'sdiv i64 {a.ssa}, {b.ssa}')}, {down}")
    if name == "mod":
        return bounded(low, high, c.op(f"sub i64 {a.ssa}, {c.op(f'mul i64 {quotient}, {b.ssa}')}"))
    return bounded(low, high, quotient)


def _shift(c: Emitter, name: str, a: Dyn, b: Dyn) -> Operand:
    require(c, compare(c, "ge", b, Const(0)), ValueError)
    counts = (min(max(b.type.low, 0), 64), min(b.type.high, 64))
    corners = [getattr(operator, name)(x, count) for x in (a.type.low, a.type.high) for count in counts]
    low, high = min(corners), max(corners)
    count = integer(c, extreme(c, "min", b, Const(63))).ssa if b.type.high > 63 else b.ssa
    if name == "rshift":
        return bounded(low, high, c.op(f"ashr i64 {a.ssa}, {count}"))
    if low > HIGH or high < LOW:
        raise Unsupported(_OVERFLOW)
    ssa = c.op(f"shl i64 {a.ssa}, {count}")
    if low < LOW or high > HIGH:
        c.guard(c.op(f"icmp ult i64 {b.ssa}, 64"), _OVERFLOW)
        c.guard(c.op(f"icmp eq i64 {c.op(f'ashr i64 {ssa}, {count}')}, {a.ssa}"), _OVERFLOW)
    return bounded(low, high, ssa)


def _floating(c: Emitter, name: str, left: Operand, right: Operand) -> Operand:
    instruction = {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.get(name)
    if instruction is None:
        raise Unsupported("this operator on a float")
    a, b = real(c, left), real(c, right)
    if name == "truediv":
        require(c, nonzero(c, right), ZeroDivisionError)
    return _unless_nan(c, c.op(f"{instruction} double {a}, {b}"))


def _unless_nan(c: Emitter, ssa: str) -> Operand:
    c.guard(c.op(f"fcmp ord double {ssa}, 0.0"), "NaN")
    return Dyn(FLOAT.type, ssa)
