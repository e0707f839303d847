"""The builtins that ask about classes, or take an attribute's name."""

from collections.abc import Callable
from functools import partial

from cwm.compiler import prelude
from cwm.compiler.emitting import flow, heap
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.kinds import Kind
from cwm.compiler.inference.values import Closure, Const, Operand, Pack, class_of, scoped
from cwm.compiler.operations import attributes, operators
from cwm.compiler.operations.folding import known
from cwm.compiler.reading.classes import is_plain_class


def _by_name(c: Emitter, owner: Operand, name: Operand, action: Callable[[Operand, str], Operand]) -> Operand:
    """Act on an attribute whose name may be made at run time, if it is one that the object is known to have."""
    if isinstance(name, Const) and isinstance(name.value, str):
        return action(owner, name.value)

    def unknown() -> Operand:
        raise Unsupported("an attribute whose name is made at run time")

    def act(one: Operand) -> Operand:
        cls = class_of(one)
        names = heap.slot_names(c, one) if is_plain_class(cls) else getattr(cls, "_fields", ())
        is_named = partial(operators.compare, c, "eq", name)
        return flow.first_of(
            c, names, lambda own: is_named(Const(own)), lambda own: action(one, str(own)), unknown
        )

    return flow.cases(c, owner, act)


def is_instance(c: Emitter, value: Operand, classes: Operand, /) -> Operand:
    if scoped(value) and not isinstance(value, Pack) and not c.in_prelude:
        raise Unsupported("the class of a generator or an inner function")
    try:
        return flow.among(c, value, lambda kind: issubclass(kind.cls, known(classes)))
    except TypeError:
        c.give_up()


def class_(c: Emitter, value: Operand, /) -> Operand:
    if scoped(value):
        raise Unsupported("the class of a generator or an inner function")
    return flow.cases(c, value, lambda one: Const(class_of(one)))


def get_attribute(c: Emitter, owner: Operand, name: Operand, /) -> Operand:
    return _by_name(c, owner, name, partial(attributes.attribute, c))


def has_attribute(c: Emitter, owner: Operand, name: Operand, /) -> Operand:
    def ask(one: Operand) -> Operand:
        if class_of(one) not in (*prelude.MODELS, bool, float, type(None)):
            raise Unsupported("hasattr on anything but built-in values")
        return Const(any(known(name) in vars(base) for base in class_of(one).__mro__))

    return flow.cases(c, owner, ask)


def set_attribute(
    c: Emitter, owner: Operand, name: Operand, value: Operand, /, *, forced: bool = False
) -> Operand:
    return _by_name(c, owner, name, partial(attributes.set_attribute, c, value=value, forced=forced))


def is_callable(c: Emitter, value: Operand, /) -> Operand:
    def has_call(kind: Kind) -> bool:
        return kind.cls is Closure or any("__call__" in vars(base) for base in kind.cls.__mro__)

    return flow.among(c, value, has_call)
