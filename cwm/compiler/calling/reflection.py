"""The builtins that ask about classes, or take an attribute's name."""

from collections.abc import Callable
from enum import Enum
from functools import partial
from types import FunctionType, MemberDescriptorType, SimpleNamespace
from typing import Any

from cwm.compiler import prelude
from cwm.compiler.emitting import flow
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.kinds import Kind
from cwm.compiler.inference.values import (
    FALSE,
    NONE,
    TRUE,
    UNBOUND,
    Closure,
    Const,
    Operand,
    Pack,
    class_of,
    same,
    scoped,
)
from cwm.compiler.operations import attributes, instances, operators
from cwm.compiler.operations.folding import known
from cwm.compiler.reading.classes import AttributeDict, is_plain_class, public_class
from cwm.contract.values import slots_of

_COPY_HOOKS = {"__deepcopy__", "__getstate__", "__setstate__", "__reduce__", "__reduce_ex__"}


def _by_name(c: Emitter, owner: Operand, name: Operand, action: Callable[[Operand, str], Operand]) -> Operand:
    """Act on an attribute whose name may be made at run time, if it is one that the object is known to have."""
    if isinstance(name, Const) and isinstance(name.value, str):
        return action(owner, name.value)

    def unknown() -> Operand:
        raise Unsupported("an attribute whose name is made at run time")

    def act(one: Operand) -> Operand:
        cls = class_of(one)
        names = instances.names(c, one) if is_plain_class(cls) else getattr(cls, "_fields", ())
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
    return flow.cases(c, value, lambda one: Const(public_class(class_of(one))))


def get_attribute(c: Emitter, owner: Operand, name: Operand, default: Operand | None = None, /) -> Operand:
    def get(one: Operand) -> Operand:
        has = has_attribute(c, one, name) if default else TRUE
        return flow.choose(
            c, has, lambda: _by_name(c, one, name, partial(attributes.attribute, c)), lambda: default or NONE
        )

    return flow.cases(c, owner, get)


def has_attribute(c: Emitter, owner: Operand, name: Operand, /) -> Operand:
    return flow.cases(c, owner, lambda one: _has_attribute(c, one, known(name)))


def _has_attribute(c: Emitter, owner: Operand, name: str) -> Operand:
    cls = public_class(class_of(owner))
    if cls in (*prelude.MODELS, bool, float, type(None)):
        return Const(any(name in vars(base) for base in cls.__mro__))
    inherited = partial(_inherited, cls, name)
    is_computed = hasattr(type(inherited()), "__get__") and not isinstance(
        inherited(), FunctionType | MemberDescriptorType
    )
    if not is_plain_class(cls) or issubclass(cls, Enum) or name.startswith("__") or is_computed:
        raise Unsupported(f"asking whether a {cls.__name__} has {name}")
    c.image.watch((id(cls), name, hasattr), inherited, inherited(), c.where(name))
    if isinstance(owner, Const):
        c.image.watch_names(owner.value, c.where(name))
    if inherited() is UNBOUND or isinstance(inherited(), MemberDescriptorType):
        return instances.has(c, owner, name)
    return TRUE


def _inherited(cls: type, name: str) -> Any:
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), UNBOUND)


def variables_of(c: Emitter, owner: Operand, /) -> Operand:
    """What `vars` gives: a view of an object's attributes."""

    def view(one: Operand) -> Operand:
        cls = class_of(one)
        if not is_plain_class(cls) or issubclass(cls, Enum) or not cls.__dictoffset__ or slots_of(cls):
            raise Unsupported(f"the __dict__ of a {cls.__name__}")
        return Pack(AttributeDict, (one,))

    return flow.cases(c, owner, view)


def clone(c: Emitter, instance: Operand, change: Operand, despite_hooks: Operand = FALSE) -> Operand:
    def copy(one: Operand) -> Operand:
        cls = class_of(one)
        hooks = (vars(base)[name] for base in cls.__mro__[:-1] for name in _COPY_HOOKS & vars(base).keys())
        is_hooked = any(getattr(hook, "__module__", None) != "dataclasses" for hook in hooks)
        is_hooked &= same(despite_hooks, FALSE)
        if cls is not SimpleNamespace and (is_hooked or not is_plain_class(cls)):
            raise Unsupported(f"a copy of a {cls.__name__}")
        return instances.clone(c, one, lambda part: c.call(change, [part], {}))

    return flow.cases(c, instance, copy)


def set_attribute(
    c: Emitter, owner: Operand, name: Operand, value: Operand, /, *, forced: bool = False
) -> Operand:
    return _by_name(c, owner, name, partial(attributes.set_attribute, c, value=value, forced=forced))


def is_callable(c: Emitter, value: Operand, /) -> Operand:
    def has_call(kind: Kind) -> bool:
        return kind.cls is Closure or any("__call__" in vars(base) for base in kind.cls.__mro__)

    return flow.among(c, value, has_call)
