"""Attributes, methods and the making of objects. A built-in class's methods are those of its prelude model."""

import dataclasses
import inspect
import re
import sys
from collections import namedtuple
from collections.abc import Callable, Hashable
from enum import Enum, EnumMeta, Flag
from functools import cached_property, partial
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType, SimpleNamespace
from typing import Any, is_typeddict

from cwm.compiler import caches, calls, flow, heap, operators, prelude
from cwm.compiler.emit import Emitter
from cwm.compiler.image import is_plain_class
from cwm.compiler.prelude import classes, mappings
from cwm.compiler.source import Unsupported, is_named_tuple, is_own_class
from cwm.compiler.values import NONE, UNBOUND, Closure, Const, Lazy, Pack, Value, class_of

_MISSING = object()
#: From Python 3.14 on, a signature evaluates annotations unless it is asked for them as text.
_UNEVALUATED: dict[str, Any] = {"annotation_format": 4} if sys.version_info >= (3, 14) else {}
_FIELD_GETTER = type(vars(namedtuple("Sample", "field"))["field"])


def responds(c: Emitter, value: Value, name: str) -> bool:
    return _lookup(c, value, name) is not _MISSING


def send(c: Emitter, receiver: Value, name: str, *arguments: Value) -> Value:
    """Call a special method of a value that has one kind."""
    found = _lookup(c, receiver, name)
    if found is _MISSING:
        c.give_up()
    return calls.call(c, _bind(c, found, receiver), list(arguments), {})


def attribute(c: Emitter, owner: Value, name: str) -> Value:
    if name.startswith("__") and not name.endswith("__"):
        raise Unsupported(f"the private name {name}")
    return flow.cases(c, owner, lambda one: _attribute(c, one, name))


def set_attribute(c: Emitter, owner: Value, name: str, value: Value, *, forced: bool = False) -> Value:
    def put(one: Value) -> Value:
        cls = class_of(one)
        found = inspect.getattr_static(cls, name, None)
        if not c.in_prelude or forced:
            if isinstance(found, property) and found.fset:
                return calls.run(c, found.fset, one, value)
            if not is_plain_class(cls) or name.startswith("__"):
                raise Unsupported(f"a change to the attribute {name}")
            frozen = hasattr(cls.__setattr__, "__code__") and not forced
            slotless = not cls.__dictoffset__ and not isinstance(found, MemberDescriptorType)
            if frozen or slotless or isinstance(found, property):
                c.give_up()
            method = getattr(c.frame.scope.definition.node, "name", None)
            if hasattr(cls.__hash__, "__code__") and method not in ("__init__", "__post_init__"):
                raise Unsupported("a change to an object that is hashed by its contents")
        heap.set_field(c, one, name, value)
        return NONE

    return flow.cases(c, owner, put)


def by_name(c: Emitter, owner: Value, name: Value, action: Callable[[Value, str], Value]) -> Value:
    """Act on an attribute whose name may be made at run time, if it is one that the object is known to have."""
    if isinstance(name, Const) and isinstance(name.value, str):
        return action(owner, name.value)

    def unknown() -> Value:
        raise Unsupported("an attribute whose name is made at run time")

    def act(one: Value) -> Value:
        cls = class_of(one)
        names = heap.slot_names(c, one) if is_plain_class(cls) else getattr(cls, "_fields", ())
        is_named = partial(operators.compare, c, "eq", name)
        return flow.first_of(
            c, names, lambda own: is_named(Const(own)), lambda own: action(one, str(own)), unknown
        )

    return flow.cases(c, owner, act)


def construct(c: Emitter, cls: type, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    if cls is SimpleNamespace and not arguments:
        return heap.struct(c, c.site(c.image.kind(cls, "struct")), keywords)
    if is_typeddict(cls):
        return calls.call(c, Const(dict), arguments, keywords)
    if isinstance(cls, EnumMeta) and is_plain_class(cls) and cls._missing_.__module__ == "enum":  # type: ignore[attr-defined]
        return calls.call(c, Const(classes.member), [Const(tuple(cls)), *arguments], keywords)
    if is_named_tuple(cls) and cls.__new__.__module__.startswith("namedtuple_"):
        return _named_tuple(c, cls, _given(c, cls.__new__, arguments, keywords))
    if not is_plain_class(cls) or inspect.isabstract(cls) or type(cls).__call__ is not type.__call__:
        raise Unsupported(f"a call of {cls.__name__}")
    start = inspect.getattr_static(cls, "__init__")
    generated = prelude.is_generated(start)
    fields = _dataclass_fields(c, cls, _given(c, start, arguments, keywords)) if generated else {}
    made = heap.struct(c, c.site(c.image.kind(cls, "struct")), fields)
    if not generated:
        result = calls.call(c, _bind(c, _lookup(c, made, "__init__"), made), arguments, keywords)
        flow.require(c, operators.identical(c, result, NONE), Exception)
    elif hasattr(cls, "__post_init__"):
        send(c, made, "__post_init__")
    return made


def _given(c: Emitter, method: Any, arguments: list[Value], keywords: dict[str, Value]) -> dict[str, Value]:
    """Match arguments to the parameters of a method that has no source."""
    signature = inspect.signature(method, **_UNEVALUATED)
    arguments = calls.spread(c, arguments, len(signature.parameters) - 1 - len(keywords))
    try:
        return dict(list(signature.bind(None, *arguments, **keywords).arguments.items())[1:])
    except TypeError:
        c.give_up()


def _named_tuple(c: Emitter, cls: Any, given: dict[str, Value]) -> Value:
    defaults = {name: calls.default(c, name, thing) for name, thing in cls._field_defaults.items()}
    return Pack(cls, tuple((defaults | given)[name] for name in cls._fields))


def _dataclass_fields(c: Emitter, cls: Any, given: dict[str, Value]) -> dict[Hashable, Value]:
    if "__dataclass_fields__" not in vars(cls) or len(dataclasses.fields(cls)) < len(given):
        raise Unsupported(f"the way in which {cls.__name__} is initialised")
    fields: dict[Hashable, Value] = {}
    for field in dataclasses.fields(cls):
        if field.name in given:
            fields[field.name] = given[field.name]
        elif field.default_factory is not dataclasses.MISSING:
            fields[field.name] = calls.run(c, field.default_factory)
        elif field.default is not dataclasses.MISSING:
            fields[field.name] = calls.default(c, field.name, field.default)
    return fields


def _attribute(c: Emitter, owner: Value, name: str) -> Value:
    cls = class_of(owner)
    if name == "__class__" and not isinstance(owner, Closure | Lazy):
        return Const(cls)
    if cls is super and isinstance(owner, Pack) and isinstance(after := owner.items[0], Const):
        found = _lookup(c, owner.items[1], name, after.value)
        return c.give_up() if found is _MISSING else _bind(c, found, owner.items[1])
    if isinstance(owner, Const) and isinstance(owner.value, ModuleType | type):
        return _static_attribute(c, owner.value, name)
    if c.in_prelude and name in prelude.FIELDS and heap.kind_of(c, owner).layout == "struct":
        return flow.bound(c, heap.field(c, owner, name))
    found = _lookup(c, owner, name)
    if is_named_tuple(cls) and isinstance(found, _FIELD_GETTER):
        return heap.item(c, owner, Const(cls._fields.index(name)))  # type: ignore[attr-defined]
    if is_plain_class(cls) and not isinstance(found, property):
        if isinstance(owner, Const):
            c.image.watch_shadows(owner.value, c.where(name))
            slotted = isinstance(found, MemberDescriptorType) and hasattr(owner.value, name)
            if slotted or name in getattr(owner.value, "__dict__", ()):
                return Const(c.image.attribute(owner.value, name, c.where(name)))
        else:
            own = heap.field(c, owner, name)
            if found is _MISSING or isinstance(found, MemberDescriptorType):
                return flow.bound(c, own)
            unset = operators.identical(c, own, UNBOUND)
            return flow.choose(c, unset, lambda: _bind(c, found, owner), lambda: flow.bound(c, own))
    if found is _MISSING:
        if not is_own_class(cls) and cls not in prelude.MODELS and cls is not type(None):
            raise Unsupported(f"{cls.__name__}.{name}")
        c.give_up()
    return _bind(c, found, owner)


def _static_attribute(c: Emitter, owner: Any, name: str) -> Value:
    if not hasattr(owner, name):
        c.give_up()
    thing = getattr(owner, name)
    if name == "__members__":
        return c.program.keep((owner, name), lambda: Const(thing))
    if not callable(thing):
        return Const(c.image.attribute(owner, name, c.where(name)))
    if name == "_make" and is_named_tuple(owner):
        return Pack(MethodType, (Const(classes.make), Const(owner)))
    read = partial(inspect.getattr_static, owner, name, None)
    c.image.watch((id(owner), name), read, read(), c.where(name))
    return Const(thing)


def _lookup(c: Emitter, value: Value, name: str, after: type | None = None) -> Any:
    """What a value's class has under a name, before binding."""
    cls = class_of(value)
    bases = cls.__mro__[cls.__mro__.index(after) + 1 :] if after else cls.__mro__
    if cls is dict and heap.kind_of(c, value).keys:
        return getattr(mappings.Record, name, _MISSING)
    for base in bases:
        model = prelude.MODELS.get(base)
        if model and any(name in vars(part) for part in model.__mro__[:-1]):
            is_opaque = isinstance(value, Const) and c.image.kind_of(value.value).layout == "single"
            if is_opaque and base not in (object, re.Pattern):
                break
            return inspect.getattr_static(model, name)
        if name not in vars(base) or base is object:
            continue
        found = vars(base)[name]
        if isinstance(found, _FIELD_GETTER):
            return found
        if issubclass(base, Flag) and getattr(found, "__module__", None) == "enum" and base is not Flag:
            continue  # Flag copies its operators into each subclass
        if prelude.is_generated(found) or getattr(found, "__module__", None) == "collections":
            stand_ins = classes.NamedTuple if is_named_tuple(base) else classes.Dataclass
            if name in vars(stand_ins) and not model:
                return vars(stand_ins)[name]
        elif is_own_class(base):
            read = partial(inspect.getattr_static, base if after else cls, name, None)
            c.image.watch((id(cls), id(base), name), read, found, c.where(name))
            return found
        break
    else:
        return _MISSING
    raise Unsupported(f"{cls.__name__}.{name}")


def _bind(c: Emitter, found: Any, owner: Value) -> Value:
    cls = class_of(owner)
    if isinstance(found, property):
        return calls.call(c, Const(found.fget), [owner], {})
    if isinstance(found, staticmethod):
        return Const(found.__func__)
    if isinstance(found, classmethod):
        return Pack(MethodType, (Const(found.__func__), Const(cls)))
    if isinstance(found, FunctionType | caches.CACHED):
        if issubclass(cls, Enum) and found.__module__.startswith(prelude.__name__):
            owner = operators.plain(c, owner)
        return Pack(MethodType, (Const(found), owner))
    if isinstance(found, cached_property) and found.attrname:
        value = calls.run(c, found.func, owner)
        if isinstance(owner, Const):
            return caches.shared(c, value)
        heap.set_field(c, owner, found.attrname, value)
        return value
    if hasattr(type(found), "__get__"):
        raise Unsupported(f"a {type(found).__name__}")
    return Const(found)
