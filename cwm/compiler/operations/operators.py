"""Operators on any values: folded if they are constant, direct for numbers, else by a method of the prelude."""

import operator
from collections.abc import Callable
from enum import EnumMeta
from types import UnionType

from cwm.compiler.emitting import flow, heap, numbers
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.kinds import BOOL, INT
from cwm.compiler.inference.values import NONE, TRUE, Const, Dyn, Operand, Pack, class_of, pack, same
from cwm.compiler.operations import attributes, sameness
from cwm.compiler.operations.arrays import scalars, ufuncs, views
from cwm.compiler.operations.folding import IMMUTABLE_SCALARS, fold, is_immutable
from cwm.compiler.operations.unwrapping import each_pair, plain
from cwm.compiler.prelude import core
from cwm.compiler.reading.arrays import INTEGERS, NUMPY_SCALARS, TypedArray, is_numpy_class
from cwm.compiler.reading.classes import is_own_method
from cwm.loader.uniform import Uniform

_CONTAINERS = (list, tuple, dict, set, frozenset)
_CLASSES = (type, UnionType, type(None))
_MIRRORS = {"eq": "eq", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}


def binary(c: Emitter, name: str, left: Operand, right: Operand, *, in_place: bool = False) -> Operand:
    def apply(a: Operand, b: Operand) -> Operand:
        if _is_cheap(name, a, b) and (folded := fold(getattr(operator, f"__{name}__"), a, b)):
            return folded
        classes = [one.value for one in (a, b) if isinstance(one, Const) and isinstance(one.value, _CLASSES)]
        if name == "or" and len(classes) == 2 and classes[0] is not None:
            return c.program.keep(tuple(classes), lambda: Const(operator.or_(*classes)))
        if numbers.is_number(a) and numbers.is_number(b):
            return c.run(core.power, a, b) if name == "pow" else numbers.arithmetic(c, name, a, b)
        if ufuncs.takes(name, a, b):
            return ufuncs.operate(c, name, a, b, in_place=in_place)
        if name == "mul" and {class_of(a), class_of(b)} & {list, tuple, str}:  # a count of repeats
            a, b = (scalars.number_in(c, one) if class_of(one) in INTEGERS else one for one in (a, b))
        if name == "add" and class_of(a) is class_of(b) is tuple and not isinstance(a, Dyn):
            x, y = heap.unpacked(c, a), heap.unpacked(c, b)
            if isinstance(x, Pack) and isinstance(y, Pack):
                return pack(x.items + y.items)
        tries = [(a, f"__{name}__", b)]
        if class_of(a) is not class_of(b):
            reflected = f"__r{name}__"
            overrides = getattr(class_of(b), reflected, None) is not getattr(class_of(a), reflected, None)
            leads = overrides and issubclass(class_of(b), class_of(a))
            tries.insert(0 if leads else 1, (b, reflected, a))
        if in_place:  # a list changes itself only once the other side has declined
            is_last = class_of(a) is list and is_own_method(class_of(b), f"__r{name}__")
            tries.insert(len(tries) if is_last else 0, (a, f"__i{name}__", b))
        return _first_answer(c, tries, c.give_up)

    return each_pair(c, left, right, apply)


def unary(c: Emitter, name: str, operand: Operand) -> Operand:
    def apply(value: Operand) -> Operand:
        if folded := fold(getattr(operator, name), value := plain(c, value)):
            return folded
        if ufuncs.takes(name, value):
            return ufuncs.operate(c, name, value)
        if not numbers.is_number(value):
            return attributes.send(c, value, f"__{name}__")
        if name == "invert":
            return numbers.arithmetic(c, "sub", Const(-1), numbers.integer(c, value))
        return numbers.arithmetic(c, "mul", value, Const(-1 if name == "neg" else 1))

    return flow.cases(c, operand, apply)


def truth(c: Emitter, value: Operand) -> Operand:
    def test(one: Operand) -> Operand:
        if isinstance(one := plain(c, one), Const) and type(one.value) in IMMUTABLE_SCALARS + _CONTAINERS:
            return Const(bool(one.value))
        if numbers.is_number(one := scalars.number_in(c, one)):
            return one if class_of(one) is bool else numbers.nonzero(c, one)
        if attributes.responds(c, one, "__bool__"):
            answer = attributes.send(c, one, "__bool__")
            flow.require(c, flow.among(c, answer, lambda kind: kind is BOOL), Exception)
            return truth(c, answer)
        return truth(c, size(c, one)) if attributes.responds(c, one, "__len__") else TRUE

    result = flow.cases(c, value, test)
    if isinstance(value, Dyn) and isinstance(result, Dyn) and not value.type.kind:
        something = value.type.without(c.image.single(NONE))
        return Dyn(BOOL.type, result.ssa, implies=((value, something, value.type),))
    return result


def size(c: Emitter, value: Operand) -> Operand:
    def measure(one: Operand) -> Operand:
        if isinstance(one := plain(c, one), Const) and type(one.value) in (*_CONTAINERS, EnumMeta):
            return Const(len(one.value))
        if class_of(one) in (str, list, tuple):
            return heap.length(c, one)
        if issubclass(class_of(one), TypedArray):
            return views.view_of(c, one).shape[0]
        count = attributes.send(c, one, "__len__")
        flow.require(c, numbers.compare(c, "ge", whole := numbers.integer(c, count), Const(0)), ValueError)
        return whole if class_of(count) is bool else count

    return flow.cases(c, value, measure)


def compare(c: Emitter, name: str, left: Operand, right: Operand) -> Operand:
    """Compare by eq, lt, le, gt or ge."""
    if folded := fold(getattr(operator, name), left, right):
        return folded
    if name == "eq" and (words := sameness.equal_words(c, left, right)):
        return words

    def apply(a: Operand, b: Operand) -> Operand:
        if folded := fold(getattr(operator, name), a, b):
            return folded
        if numbers.is_number(a) and numbers.is_number(b):
            return numbers.compare(c, name, a, b)
        if ufuncs.takes(name, a, b):
            return ufuncs.operate(c, name, a, b)
        if name == "eq" and (answer := _scalar_against_other(a, b)):
            return answer
        if name == "eq" and (words := sameness.equal_words(c, a, b)):
            return words
        tries = [(a, f"__{name}__", b), (b, f"__{_MIRRORS[name]}__", a)]
        if class_of(a) is not class_of(b) and issubclass(class_of(b), class_of(a)):
            tries.reverse()
        return _first_answer(c, tries, (lambda: sameness.identical(c, a, b)) if name == "eq" else c.give_up)

    return each_pair(c, left, right, apply)


def unequal(c: Emitter, left: Operand, right: Operand) -> Operand:
    def apply(a: Operand, b: Operand) -> Operand:
        if ufuncs.takes("ne", a, b):
            return ufuncs.operate(c, "ne", a, b)
        if isinstance(answer := _scalar_against_other(a, b), Const):
            return Const(type(answer.value)(True))
        return flow.negate(c, truth(c, compare(c, "eq", a, b)))

    classes = [kind.cls for side in (left, right) for kind in c.image.type_of(side).kinds]
    if any(is_own_method(cls, "__ne__") for cls in classes):
        raise Unsupported("a class that defines __ne__")
    return each_pair(c, left, right, apply) if any(map(is_numpy_class, classes)) else apply(left, right)


def _scalar_against_other(a: Operand, b: Operand) -> Operand | None:
    """What `==` gives for a NumPy scalar and None or a string, which is a False of one class or another."""
    for one, other in ((class_of(a), class_of(b)), (class_of(b), class_of(a))):
        if one in NUMPY_SCALARS and other in (str, type(None)):
            return Const(one() == other())
    return None


def contains(c: Emitter, container: Operand, item: Operand) -> Operand:
    def search(one: Operand) -> Operand:
        one = plain(c, one)
        if isinstance(one, Const) and type(one.value) in _CONTAINERS:
            if isinstance(item, Const) and is_immutable(item.value) and all(map(is_immutable, one.value)):
                return Const(item.value in one.value)
            small = all(type(member) is int and 0 <= member < 63 for member in one.value)
            if small and c.image.type_of(item).kind is INT:
                return c.run(core.has_bit, Const(sum({1 << member for member in one.value})), item)
        if attributes.responds(c, one, "__contains__"):
            return truth(c, attributes.send(c, one, "__contains__", item))
        return c.run(core.occurs, one, item)

    return flow.cases(c, container, search)


def _is_cheap(name: str, a: Operand, b: Operand) -> bool:
    """Whether folding cannot make something huge."""
    counts = [abs(one.value) for one in (a, b) if isinstance(one, Const) and type(one.value) is int]
    if name in ("pow", "lshift"):
        return len(counts) < 2 or (counts[1] <= 256 and counts[0] < 2**256)
    return name != "mul" or len(counts) != 1 or counts[0] <= 1024


def _first_answer(
    c: Emitter, tries: list[tuple[Operand, str, Operand]], last: Callable[[], Operand]
) -> Operand:
    if not tries:
        return last()
    (receiver, name, argument), rest = tries[0], tries[1:]
    defers = class_of(receiver) in NUMPY_SCALARS and class_of(argument) is Uniform
    if (
        defers
        or numbers.is_number(receiver)
        or same(receiver, NONE)
        or not attributes.responds(c, receiver, name)
    ):
        return _first_answer(c, rest, last)
    answer = attributes.send(c, receiver, name, argument)
    if c.image.single(declined := Const(NotImplemented)) not in c.image.type_of(answer).kinds:
        return answer
    return flow.cases(c, answer, lambda one: _first_answer(c, rest, last) if same(one, declined) else one)
