"""Attributes and methods. A built-in class's methods are those of its prelude model."""

import inspect
import re
from collections import namedtuple
from enum import Enum, Flag
from functools import cached_property, partial
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

import numpy as np

from cwm.compiler import prelude
from cwm.compiler.emitting import flow, heap
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.values import FALSE, NONE, UNBOUND, Closure, Const, Lazy, Operand, Pack, class_of
from cwm.compiler.operations import caches, instances, sameness
from cwm.compiler.operations.unwrapping import plain
from cwm.compiler.prelude import classes, mappings
from cwm.compiler.prelude.draws import generators
from cwm.compiler.reading.classes import (
    is_generated,
    is_named_tuple,
    is_own_class,
    is_plain_class,
    public_class,
)
from cwm.contract.values import Stateless
from cwm.loader.generators import Generator, scripted, while_scripted
from cwm.loader.tape import Tape

_MISSING = object()
_FIELD_GETTER = type(vars(namedtuple("Sample", "field"))["field"])


def responds(c: Emitter, value: Operand, name: str) -> bool:
    return _lookup(c, value, name) is not _MISSING


def method(c: Emitter, receiver: Operand, name: str) -> Operand:
    """A special method of a value that has one kind."""
    found = _lookup(c, receiver, name)
    return c.give_up() if found is _MISSING else _bind(c, found, receiver)


def send(c: Emitter, receiver: Operand, name: str, *arguments: Operand) -> Operand:
    return c.call(method(c, receiver, name), list(arguments), {})


def attribute(c: Emitter, owner: Operand, name: str) -> Operand:
    if name.startswith("__") and not name.endswith("__"):
        raise Unsupported(f"the private name {name}")
    return flow.cases(c, owner, lambda one: _attribute(c, one, name))


def set_attribute(c: Emitter, owner: Operand, name: str, value: Operand, *, forced: bool = False) -> Operand:
    def put(one: Operand) -> Operand:
        cls = class_of(one)
        found = inspect.getattr_static(cls, name, None)
        if not c.in_prelude or name not in prelude.FIELDS or is_plain_class(cls):
            if isinstance(found, property) and found.fset:
                return c.run(found.fset, one, value)
            if not is_plain_class(cls):
                raise Unsupported(f"a change to the attribute {name}")
            frozen = hasattr(cls.__setattr__, "__code__") and not forced
            slotless = not cls.__dictoffset__ and not isinstance(found, MemberDescriptorType)
            if frozen or slotless or isinstance(found, property):
                c.give_up()
            set_own(c, one, name, value)
        else:
            heap.set_field(c, one, name, value)
        return NONE

    return flow.cases(c, owner, put)


def set_own(c: Emitter, owner: Operand, name: str, value: Operand) -> None:
    """Store straight into an object's `__dict__`."""
    if name.startswith("__"):
        raise Unsupported(f"a change to the attribute {name}")
    _refuse_change_of_hash(c, owner, name)
    instances.put(c, owner, name, value)


def _refuse_change_of_hash(c: Emitter, owner: Operand, name: str) -> None:
    """Sets and dicts do not keep their keys' hashes, so these must not change."""
    cls, caller = class_of(owner), getattr(c.frame.scope.definition.node, "name", None)
    if hasattr(cls.__hash__, "__code__") and caller not in ("__init__", "__post_init__"):
        # Nothing can have hashed an attribute that was not there, unless it has a stand-in.
        is_new = FALSE if hasattr(cls, name) else flow.negate(c, instances.has(c, owner, name))
        flow.choose(
            c, is_new, lambda: NONE, lambda: c.give_up("a change to an object that is hashed by its contents")
        )


def _attribute(c: Emitter, owner: Operand, name: str) -> Operand:
    cls = class_of(owner)
    if name == "__class__" and not isinstance(owner, Closure | Lazy):
        return Const(public_class(cls))
    if cls is super and isinstance(owner, Pack) and isinstance(after := owner.items[0], Const):
        found = _lookup(c, owner.items[1], name, after.value)
        return c.give_up() if found is _MISSING else _bind(c, found, owner.items[1])
    if isinstance(owner, Const) and isinstance(owner.value, ModuleType | type):
        return _static_attribute(c, owner.value, name)
    if isinstance(owner, Const) and isinstance(owner.value, Generator) and name != "call":
        return c.program.keep((owner.value, name), lambda: _method_of_generator(owner.value, name))
    if name == "__dict__":
        return c.run(vars, owner)
    if (
        c.in_prelude
        and name in prelude.FIELDS
        and not is_plain_class(cls)
        and heap.kind_of(c, owner).layout == "struct"
    ):
        return flow.bound(c, heap.field(c, owner, name))
    found = _lookup(c, owner, name)
    if is_named_tuple(cls) and isinstance(found, _FIELD_GETTER):
        return heap.item(c, owner, Const(cls._fields.index(name)))  # type: ignore[attr-defined]
    if is_plain_class(cls) and not isinstance(found, property):
        if isinstance(owner, Const):
            c.image.watch_names(owner.value, c.where(name))
            slotted = isinstance(found, MemberDescriptorType) and hasattr(owner.value, name)
            if slotted or name in getattr(owner.value, "__dict__", ()):
                return Const(c.image.attribute(owner.value, name, c.where(name)))
        else:
            own = heap.field(c, owner, name)
            if found is _MISSING or isinstance(found, MemberDescriptorType):
                return c.image.constant(flow.bound(c, own))
            unset = sameness.identical(c, own, UNBOUND)
            return flow.choose(
                c, unset, lambda: _bind(c, found, owner), lambda: c.image.constant(flow.bound(c, own))
            )
    if found is _MISSING:
        if not is_own_class(cls) and cls not in prelude.MODELS and cls is not type(None):
            raise Unsupported(f"{cls.__name__}.{name}")
        c.give_up()
    return _bind(c, found, owner)


def _method_of_generator(generator: Generator, name: str) -> Operand:
    if not isinstance(found := getattr(generator, name, None), Stateless):
        raise Unsupported(f"a random generator's {name}")
    return Const(found)


def _scripted(stand_in: Any) -> Operand:
    """A library's draw, or its way to make a generator, as a move has it."""
    if isinstance(stand_in, Stateless):
        return Const(stand_in)
    with scripted(Tape()):
        return Const(partial(generators.unseeded, stand_in()))


def _static_attribute(c: Emitter, owner: Any, name: str) -> Operand:
    if stand_in := while_scripted(owner, name):
        return c.program.keep((owner, name), lambda: _scripted(stand_in))
    if not hasattr(owner, name):
        c.give_up()
    thing = getattr(owner, name)
    if name == "__members__":
        return c.program.keep((owner, name), lambda: Const(thing))
    if not callable(thing):
        return Const(c.image.attribute(owner, name, c.where(name)))
    if name == "_make" and is_named_tuple(owner):
        return Pack(MethodType, (Const(classes.make), Const(owner)))
    read = partial(_inherited, owner, name)
    c.image.watch((id(owner), name), read, read(), c.where(name))
    return Const(thing)


def _inherited(owner: Any, name: str) -> Any:
    """As `inspect.getattr_static`, which is too slow for each step that is left to CPython."""
    for base in owner.__mro__ if isinstance(owner, type) else (owner,):
        if name in vars(base):
            return vars(base)[name]
    return None


def _lookup(c: Emitter, value: Operand, name: str, after: type | None = None) -> Any:
    """What a value's class has under a name, before binding."""
    cls = class_of(value)
    bases = cls.__mro__[cls.__mro__.index(after) + 1 :] if after else cls.__mro__
    if cls is dict and heap.kind_of(c, value).keys:
        return getattr(mappings.Record, name, _MISSING)
    for base in bases:
        model = prelude.MODELS.get(base)
        if model and any(name in vars(part) for part in model.__mro__[:-1]):
            is_opaque = isinstance(value, Const) and c.image.kind_of(value.value).layout == "single"
            if is_opaque and base not in (object, re.Pattern, np.dtype, np.iinfo):
                break
            return inspect.getattr_static(model, name)
        if name not in vars(base) or base is object:
            continue
        found = vars(base)[name]
        if isinstance(found, _FIELD_GETTER):
            return found
        if issubclass(base, Flag) and getattr(found, "__module__", None) == "enum" and base is not Flag:
            continue  # Flag copies its operators into each subclass
        if is_generated(found) or getattr(found, "__module__", None) == "collections":
            stand_ins = classes.NamedTuple if is_named_tuple(base) else classes.Dataclass
            if name in vars(stand_ins) and not model:
                return vars(stand_ins)[name]
        elif is_own_class(base):
            read = partial(_inherited, base if after else cls, name)
            c.image.watch((id(cls), id(base), name), read, found, c.where(name))
            return found
        break
    else:
        return _MISSING
    raise Unsupported(f"{cls.__name__}.{name}")


def _bind(c: Emitter, found: Any, owner: Operand) -> Operand:
    cls = class_of(owner)
    if isinstance(found, property):
        return c.call(Const(found.fget), [owner], {})
    if isinstance(found, staticmethod):
        return Const(found.__func__)
    if isinstance(found, classmethod):
        return Pack(MethodType, (Const(found.__func__), Const(cls)))
    if isinstance(found, FunctionType | caches.CACHED):
        if issubclass(cls, Enum) and found.__module__.startswith(prelude.__name__):
            owner = plain(c, owner)
        return Pack(MethodType, (Const(found), owner))
    if isinstance(found, cached_property) and found.attrname:
        value = c.run(found.func, owner)
        if isinstance(owner, Const):
            return caches.shared(c, value)
        instances.put(c, owner, found.attrname, value)
        return value
    if hasattr(type(found), "__get__"):
        raise Unsupported(f"a {type(found).__name__}")
    return Const(found)
