"""What the compiler knows of a value: a constant, a register of some type, or something that it holds apart."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from types import FunctionType
from typing import Any, TypeAlias

from cwm.compiler.inference.kinds import Type
from cwm.compiler.reading.arrays import NUMPY_SCALARS, compiled_class
from cwm.compiler.reading.classes import is_named_tuple
from cwm.compiler.reading.definitions import Definition


@dataclass(eq=False, slots=True)
class Const:
    """A Python object that exists while compiling. If it is mutable, it is frozen."""

    value: Any


@dataclass(eq=False, slots=True)
class Dyn:
    """A value that exists at run time, in an LLVM register."""

    type: Type
    ssa: str = ""
    #: The same value, before a test narrowed its type.
    origin: Dyn | None = None
    #: For a bool: other values, each with its type where this is true and where it is false.
    implies: tuple[tuple[Dyn, Type, Type], ...] = ()


@dataclass(eq=False, slots=True)
class Pack:
    """An object whose items are fixed, and held apart: a tuple, range, slice, method, view or NumPy value."""

    cls: type
    items: tuple[Operand, ...]


@dataclass(frozen=True, eq=False)
class Scope:
    """The variables of one inlined call. `function` has the globals and cells of the outermost scope."""

    definition: Definition
    path: int
    parent: Scope | None
    function: FunctionType

    def owner(self, name: str) -> Scope | None:
        scope: Scope | None = self
        while scope and name not in scope.definition.locals:
            scope = None if name in scope.definition.globals else scope.parent
        return scope


@dataclass(eq=False, slots=True)
class Closure:
    """A function defined inside another. Its scope holds its defaults."""

    scope: Scope
    #: Whether it has no defaults and uses no variable of an enclosing call, so that it can go anywhere.
    bare: bool = False
    #: Whether it is defined outside any loop, so that within one native call its variables are its own.
    once: bool = False


@dataclass(eq=False, slots=True)
class Lazy:
    """A generator that has not started. Its scope holds its arguments."""

    scope: Scope


Operand: TypeAlias = Const | Dyn | Pack | Closure | Lazy
Variable: TypeAlias = tuple[int, str]

NONE, TRUE, FALSE = Const(None), Const(True), Const(False)
#: The value of a variable or attribute that has not been set.
UNBOUND = Const(object())


def identity(thing: Any) -> Hashable:
    """A key that is equal for constants that no program can tell apart."""
    if type(thing) in (int, str):
        return thing  # type: ignore[no-any-return]
    if type(thing) in (float, range):
        return (float, repr(thing))
    if type(thing) is tuple and len(thing) <= 8:
        return tuple(map(identity, thing))
    return (object, id(thing))


def same(a: Operand, b: Operand) -> bool:
    """Whether two values are known to be one."""
    if a is b:
        return True
    match a, b:
        case Const(), Const():
            return a.value is b.value or identity(a.value) == identity(b.value)
        case Dyn(), Dyn():
            return (a.origin or a) is (b.origin or b) if a.ssa else not b.ssa and a.type == b.type
        case Pack(), Pack():
            return a.cls is b.cls and len(a.items) == len(b.items) and all(map(same, a.items, b.items))
        case (Closure(one), Closure(other)) | (Lazy(one), Lazy(other)):
            return one.path == other.path
    return False


def pack(items: Iterable[Operand], cls: type = tuple) -> Operand:
    """A Pack, or a constant tuple if every item is constant."""
    parts = tuple(items)
    constants = [part.value for part in parts if isinstance(part, Const)]
    return Const(tuple(constants)) if cls is tuple and len(constants) == len(parts) else Pack(cls, parts)


def exploded(value: Operand, most: int = 8) -> Operand:
    """A constant range, slice, short tuple or NumPy scalar as a Pack; anything else as it is."""
    if isinstance(value, Const):
        thing = value.value
        if isinstance(thing, range | slice):
            return Pack(type(thing), (Const(thing.start), Const(thing.stop), Const(thing.step)))
        if (type(thing) is tuple or is_named_tuple(type(thing))) and len(thing) <= most:
            return Pack(type(thing), tuple(map(Const, thing)))
        if type(thing) in NUMPY_SCALARS:
            return Pack(type(thing), (Const(thing.item()),))
    return value


def scoped(value: Operand) -> list[Closure | Lazy]:
    """The closures and generators in a value, which cannot outlive the variables that they use."""
    match value:
        case Closure(bare=False) | Lazy():
            return [value]
        case Pack():
            return [inner for item in value.items for inner in scoped(item)]
        case Dyn():
            return [inner for kind in value.type.kinds if kind.only for inner in scoped(kind.only)]
    return []


def class_of(value: Operand) -> type:
    """The class of a value; `object` if it may be of several kinds."""
    if type(value) is Dyn:
        return kind.cls if (kind := value.type.kind) else object
    if type(value) is Const:
        return compiled_class(value.value)
    return value.cls if type(value) is Pack else type(value)
