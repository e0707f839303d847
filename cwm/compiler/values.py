"""What the compiler knows of a value.

In memory every value is one word. An int is itself; anything else is a tag and a payload, in a range at the
bottom of the words that no stored int may enter. So a type never decides a layout: it only lists what a word
can be, and any two types can be joined.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from types import FunctionType
from typing import Any, Generic, Literal, Protocol, TypeAlias, TypeVar

from cwm.compiler.source import Definition, is_named_tuple

T = TypeVar("T")

LOW, HIGH = -(2**63), 2**63 - 1
PAYLOAD_BITS, MOST_TAGS = 48, 4096
#: The smallest int that can be stored; the words below it are tagged.
SMALLEST = LOW + (MOST_TAGS << PAYLOAD_BITS)
LONGEST = 2**31
PAYLOAD = 2**PAYLOAD_BITS - 1
#: In a state's words, a tagged word with this payload or more stands for a string or a tuple of the pool.
FIRST_POOLED = 4096
#: The word of a pooled object's header that holds its name, which is negative. Others have a count there.
NAME = 2
#: The words that are compared or copied at once. Every run of words has room for that beyond its end.
LANES = 8
#: The most words of a state, and what a hash is multiplied by.
MOST_WORDS, FACTOR = 4096, 0x2545F4914F6CDD1D
#: The slot of a sequence that stands for all of its items.
ITEMS = "items"
_REGISTERS = {"bool": "i1", "float": "double", "sequence": "ptr", "struct": "ptr"}


class Unreachable(Exception):
    """Control does not get past the code just emitted."""


class Reader(Protocol):
    stale: bool


@dataclass(eq=False)
class Fact(Generic[T]):
    """Something inferred so far. When it changes, whatever was emitted on the strength of it is stale."""

    value: T
    readers: set[Reader] = field(default_factory=set)

    def set(self, value: T) -> None:
        if value != self.value:
            self.value = value
            for reader in self.readers:
                reader.stale = True
            self.readers.clear()


@dataclass(eq=False)
class Kind:
    """The values that share a tag."""

    cls: type
    layout: Literal["int", "bool", "float", "single", "sequence", "struct"]
    tag: int
    #: The keys of a record: a dict whose keys are known while compiling, and which is laid out as a struct.
    keys: tuple[Any, ...] | None = None
    #: The one value of a single.
    only: Value | None = None
    #: The names of a struct's slots, in order.
    slots: Fact[tuple[Hashable, ...]] = field(default_factory=lambda: Fact(()))

    @property
    def word(self) -> int:
        return LOW + (self.tag << PAYLOAD_BITS)

    @cached_property
    def type(self) -> Type:
        """The type of every value of this kind, for kinds without contents."""
        return Site(self).type


@dataclass(eq=False)
class Site:
    """The objects that are made at one place in the program, or some frozen objects that are alike."""

    kind: Kind
    slots: dict[Hashable, Fact[Type]] = field(default_factory=dict)
    length: Fact[Type] = field(default_factory=lambda: Fact(Type(frozenset())))
    #: Whether its objects lie outside the arena: constants and arguments, which must not be changed.
    frozen: bool = False
    #: Whether its objects were made by CPython, as the module's tables are.
    constant: bool = False
    #: Whether CPython would keep its objects in a cache, so that they must not be changed either.
    sealed: bool = False
    #: Whether an object is ever changed once it has been built.
    written: Fact[bool] = field(default_factory=lambda: Fact(False))
    #: The native functions that change its objects; and None, if it matters whether two of them are one.
    writers: set[Reader | None] = field(default_factory=set)
    #: Whether a sequence's items may lie elsewhere than behind its header.
    moved: Fact[bool] = field(default_factory=lambda: Fact(False))
    #: Whether a recursive generator shares its objects with the code that consumes it.
    fenced: Fact[bool] = field(default_factory=lambda: Fact(False))

    @property
    def type(self) -> Type:
        return Type(frozenset([self]))

    def slot(self, name: Hashable) -> Fact[Type]:
        if name not in self.slots:
            self.slots[name] = Fact(NOTHING)
        return self.slots[name]


@lru_cache(maxsize=1024)
def _kinds(sites: frozenset[Site]) -> tuple[Kind, ...]:
    return tuple(sorted({site.kind for site in sites}, key=lambda kind: kind.tag))


@dataclass(unsafe_hash=True, slots=True)
class Type:
    """The sites that a value may come from, and its bounds if it is an int."""

    sites: frozenset[Site]
    low: int = HIGH
    high: int = LOW

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return _kinds(self.sites)

    @property
    def kind(self) -> Kind | None:
        """Its kind, if it has just one. Such a value is held without its tag."""
        return kinds[0] if len(kinds := _kinds(self.sites)) == 1 else None

    @property
    def llvm(self) -> str:
        return _REGISTERS.get(kind.layout, "i64") if (kind := self.kind) else "i64"

    def __or__(self, other: Type) -> Type:
        if other is self:
            return self
        return Type(self.sites | other.sites, min(self.low, other.low), max(self.high, other.high))

    def only(self, kinds: Iterable[Kind]) -> Type:
        kept = set(kinds)
        sites = frozenset(site for site in self.sites if site.kind in kept)
        return Type(sites, self.low, self.high) if INT in kept else Type(sites)

    def without(self, kind: Kind) -> Type:
        return self.only(other for other in self.kinds if other is not kind)

    def widened(self, other: Type) -> Type:
        """A join that cannot creep: a bound that moves goes all the way."""
        joined = self | other
        if self.low > self.high:
            return joined
        low = next(bound for bound in (self.low, 0, SMALLEST, LOW) if bound <= joined.low)
        return Type(joined.sites, low, self.high if joined.high == self.high else HIGH)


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
    """An immutable object whose items are held apart: a tuple, range, slice, bound method or dict view."""

    cls: type
    items: tuple[Value, ...]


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


Value: TypeAlias = Const | Dyn | Pack | Closure | Lazy
Variable: TypeAlias = tuple[int, str]

INT, BOOL, FLOAT = Kind(int, "int", -1), Kind(bool, "bool", 0), Kind(float, "float", 1)
NONE, TRUE, FALSE = Const(None), Const(True), Const(False)
#: The value of a variable or attribute that has not been set.
UNBOUND = Const(object())
NOTHING = Type(frozenset())


def ints(low: int = LOW, high: int = HIGH) -> Type:
    return Type(INT.type.sites, max(low, LOW), min(high, HIGH))


def identity(thing: Any) -> Hashable:
    """A key that is equal for constants that no program can tell apart."""
    if type(thing) in (int, str):
        return thing  # type: ignore[no-any-return]
    if type(thing) in (float, range):
        return (float, repr(thing))
    if type(thing) is tuple and len(thing) <= 8:
        return tuple(map(identity, thing))
    return (object, id(thing))


def same(a: Value, b: Value) -> bool:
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


def pack(items: Iterable[Value], cls: type = tuple) -> Value:
    """A Pack, or a constant tuple if every item is constant."""
    parts = tuple(items)
    constants = [part.value for part in parts if isinstance(part, Const)]
    return Const(tuple(constants)) if cls is tuple and len(constants) == len(parts) else Pack(cls, parts)


def exploded(value: Value, most: int = 8) -> Value:
    """A constant range, slice or short tuple as a Pack; anything else as it is."""
    if isinstance(value, Const):
        thing = value.value
        if isinstance(thing, range | slice):
            return Pack(type(thing), (Const(thing.start), Const(thing.stop), Const(thing.step)))
        if (type(thing) is tuple or is_named_tuple(type(thing))) and len(thing) <= most:
            return Pack(type(thing), tuple(map(Const, thing)))
    return value


def scoped(value: Value) -> list[Closure | Lazy]:
    """The closures and generators in a value, which cannot outlive the variables that they use."""
    match value:
        case Closure(bare=False) | Lazy():
            return [value]
        case Pack():
            return [inner for item in value.items for inner in scoped(item)]
        case Dyn():
            return [inner for kind in value.type.kinds if kind.only for inner in scoped(kind.only)]
    return []


def class_of(value: Value) -> type:
    """The class of a value; `object` if it may be of several kinds."""
    if type(value) is Dyn:
        return kind.cls if (kind := value.type.kind) else object
    if type(value) is Const:
        return type(value.value)
    return value.cls if type(value) is Pack else type(value)
