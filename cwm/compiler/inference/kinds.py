"""Types, as they are inferred.

A type never decides a layout, since every value is stored as one word. It only lists what that word can be, so
any two types can be joined.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Generic, Literal, Protocol, TypeVar

from cwm.compiler.words import HIGH, LOW, PAYLOAD_BITS, SMALLEST

T = TypeVar("T")

#: The slot of a sequence that stands for all of its items.
ITEMS = "items"
_REGISTERS = {"bool": "i1", "float": "double", "sequence": "ptr", "struct": "ptr"}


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
    #: The one value of a single, as an operand.
    only: Any = None
    #: The names of a struct's slots, in order.
    slots: Fact[tuple[Hashable, ...]] = field(default_factory=lambda: Fact(()))

    @property
    def word(self) -> int:
        return LOW + (self.tag << PAYLOAD_BITS)

    @property
    def is_compound(self) -> bool:
        return self.layout in ("sequence", "struct")

    @property
    def is_huge(self) -> bool:
        """Whether it is the single of a constant int that fits no word."""
        return self.cls is int and self.layout == "single"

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
    #: The native functions that change its objects.
    writers: set[Reader] = field(default_factory=set)
    #: Whether it is ever asked if two of its objects are one.
    told_apart: Fact[bool] = field(default_factory=lambda: Fact(False))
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


INT, BOOL, FLOAT = Kind(int, "int", -1), Kind(bool, "bool", 0), Kind(float, "float", 1)
NOTHING = Type(frozenset())


def ints(low: int = LOW, high: int = HIGH) -> Type:
    return Type(INT.type.sites, max(low, LOW), min(high, HIGH))


def site_of(kind: Kind, slots: Mapping[Any, Type], length: Type = NOTHING, *, constant: bool = False) -> Site:
    """A site of frozen objects."""
    facts = {name: Fact(found) for name, found in slots.items()}
    return Site(kind, facts, Fact(length), frozen=True, constant=constant)
