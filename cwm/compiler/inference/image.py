"""The module's constants, frozen into native memory, and the watch that is kept on their originals."""

import struct
from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from operator import is_
from types import MappingProxyType
from typing import Any

import numpy as np

from cwm.compiler import prelude
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.kinds import BOOL, FLOAT, INT, ITEMS, NOTHING, Fact, Kind, Site, Type, ints
from cwm.compiler.inference.set_tables import table_of
from cwm.compiler.inference.values import UNBOUND, Closure, Const, Dyn, Lazy, Operand, Pack, identity
from cwm.compiler.reading.arrays import TypedArray, compiled_class, is_numpy_class, parts_of
from cwm.compiler.reading.classes import is_named_tuple, is_plain_class
from cwm.compiler.words import (
    DISORDERED,
    HASH,
    HEADER,
    HIGH,
    LANES,
    LONGEST,
    MISSING,
    MOST_SLOTS,
    MOST_TAGS,
    SET_SLOTS,
    SMALLEST,
)
from cwm.contract.values import attributes, cached_names

_DICTS = (dict, defaultdict, Counter, OrderedDict, MappingProxyType)
_CONTAINERS = (tuple, list, dict, set, deque, MappingProxyType)
_LETTERS = ints(0, 0x10FFFF)
_MOST_FIXED, _DEEPEST = 12, 8


class Image:
    """The kinds and the frozen objects of one program."""

    def __init__(self) -> None:
        self._kinds: dict[Hashable, Kind] = {}
        self._words: dict[Hashable, int] = {}
        self._types: dict[Hashable, Type] = {}
        self._fields: dict[int, dict[Hashable, Any]] = {}
        self._parts: dict[int, tuple[Any, ...]] = {}
        self._depths: dict[Site, int] = {}
        self._apart: dict[Site, Operand] = {}
        self._kept: list[Any] = []
        self._watched: dict[Hashable, tuple[Callable[[], bool], str]] = {}
        #: All strings have one of two sites: one for those that are frozen, and one for those in the arena.
        self.frozen_text, self.fresh_text = (
            Site(self.kind(str, "sequence"), {ITEMS: Fact(_LETTERS)}, Fact(ints(0, LONGEST)), frozen, frozen)
            for frozen in (True, False)
        )
        self.fresh_text.moved.set(True)

    def reserve(self, words: Sequence[int]) -> int:
        """The address of some words that last as long as the image."""
        self._kept.append(memory := array("q", [*words, *[0] * LANES]))
        return memory.buffer_info()[0]

    def kind(
        self, cls: type, layout: Any, keys: tuple[Any, ...] | None = None, only: Hashable = None
    ) -> Kind:
        key = (cls, layout, keys and tuple(map(identity, keys)), only)
        if key not in self._kinds:
            if len(self._kinds) + 2 == MOST_TAGS:
                raise Unsupported("so many kinds of value")
            self._kinds[key] = Kind(cls, layout, len(self._kinds) + 2, keys, slots=Fact(keys or ()))
        return self._kinds[key]

    def single(self, value: Const | Closure | Lazy) -> Kind:
        if isinstance(value, Const):
            kind = self.kind(type(value.value), "single", only=identity(value.value))
        else:
            kind = self.kind(type(value), "single", only=value.scope.path)
        kind.only = value
        return kind

    def kind_of(self, thing: Any) -> Kind:
        cls = compiled_class(thing)
        if cls is int and SMALLEST <= thing <= HIGH:
            return INT
        if cls is bool or (cls is float and thing == thing):
            return BOOL if cls is bool else FLOAT
        if cls in (str, bytes, list, tuple, range, slice) or is_named_tuple(cls) or is_numpy_class(cls):
            return self.kind(cls, "sequence")
        if cls is dict and 0 < len(thing) <= _MOST_FIXED and all(type(key) is str for key in thing):
            return self.kind(dict, "struct", tuple(thing))
        if cls in (*_DICTS, set, frozenset) or is_plain_class(cls):
            return self.kind(cls, "struct")
        return self.single(Const(thing))

    def slot(self, kind: Kind, name: Hashable) -> int:
        if name not in kind.slots.value:
            if len(kind.slots.value) == MOST_SLOTS:
                raise Unsupported(f"an object with more than {MOST_SLOTS} attributes")
            kind.slots.set((*kind.slots.value, name))
        return kind.slots.value.index(name)

    def set_slots(self, kind: Kind, names: Iterable[Hashable]) -> int:
        """What an object has under SET_SLOTS once it has been given some attributes."""
        places = [self.slot(kind, name) for name in names]
        return sum(1 << place for place in places) + DISORDERED * (places != sorted(places))

    def set_apart(self, thing: Any) -> None:
        """Give a constant a site of its own, so that it is known again wherever it is stored."""
        if self.kind_of(thing).is_compound:
            (alike,) = self.type_of(Const(thing)).sites
            if alike not in self._apart:
                site = replace(alike)
                self._types[identity(thing)], self._apart[site] = site.type, Const(thing)

    def constant(self, value: Operand) -> Operand:
        """A value as a constant, if its type leaves no choice."""
        if isinstance(value, Dyn) and len(value.type.sites) == 1:
            (site,) = value.type.sites
            if site.kind is INT and value.type.low == value.type.high:
                return Const(value.type.low)
            return (
                site.kind.only
                if isinstance(site.kind.only, Const) and not site.kind.is_huge
                else self._apart.get(site, value)
            )
        return value

    def type_of(self, value: Operand) -> Type:
        match value:
            case Const(thing):
                if type(thing) is int and SMALLEST <= thing <= HIGH:
                    return ints(thing, thing)
                if (key := identity(thing)) not in self._types:
                    self._kept.append(thing)
                    self._types[key] = self._describe([thing], 0)
                return self._types[key]
            case Pack():
                return self._boxed(value)
            case Closure() | Lazy():
                return self.single(value).type
        return value.type

    def word(self, thing: Any) -> int:
        """The word of a constant, which is copied into native memory if need be."""
        kind = self.kind_of(thing)
        if kind is INT:
            return int(thing)
        if kind is BOOL or kind.layout == "single":
            return kind.word + (thing is True)
        if (key := identity(thing)) not in self._words:
            self._kept.append(thing)
            self._words[key] = kind.word + self._freeze(thing, kind)
        return self._words[key]

    def items(self, thing: Any) -> Sequence[Any]:
        """What the items of a frozen sequence are."""
        if isinstance(thing, range | slice):
            return (thing.start, thing.stop, thing.step)
        if isinstance(thing, np.ndarray | np.generic):
            if id(thing) not in self._parts:
                self._kept.append(thing)
                self._parts[id(thing)] = parts_of(thing)
            return self._parts[id(thing)]
        return list(map(ord, thing)) if isinstance(thing, str) else thing

    def fields(self, thing: Any) -> dict[Hashable, Any]:
        """What the slots of a frozen struct hold."""
        if id(thing) not in self._fields:
            self._kept.append(thing)
            if self.kind_of(thing).keys:
                fields = thing
            elif type(thing) in _DICTS:
                fields = prelude.freeze_dict(thing)
            elif isinstance(thing, set | frozenset):
                fields = prelude.freeze_set(thing, table_of(thing))
            else:
                names = [name for name in attributes(thing) if not name.startswith("__")]
                self.watch_names(thing, f"a {type(thing).__name__}")
                fields = {name: self.attribute(thing, name, name) for name in names}
                fields[SET_SLOTS] = self.set_slots(self.kind_of(thing), names)
            self._fields[id(thing)] = fields
        return self._fields[id(thing)]

    def attribute(self, owner: Any, name: str, where: str) -> Any:
        """Read an attribute of a frozen object, and watch it."""
        thing = getattr(owner, name)
        self.watch((id(owner), name), lambda: getattr(owner, name, UNBOUND), thing, where)
        return thing

    def watch(self, key: Hashable, read: Callable[[], Any], thing: Any, where: str) -> None:
        """Note that `read` gave `thing`, and what is in it, so that a change can be seen."""
        if key not in self._watched:
            self._watched[key] = (lambda: identity(read()) == identity(thing), where)
            self.watch_contents(thing, where)

    def watch_names(self, instance: Any, where: str) -> None:
        """Watch which attributes an object has, but for its cached properties."""

        def names() -> str:
            return " ".join(name for name in attributes(instance) if name not in cached_names(type(instance)))

        self.watch((id(instance), None), names, names(), where)

    def watch_contents(self, thing: Any, where: str) -> None:
        if id(thing) in self._watched:
            return
        if isinstance(thing, np.ndarray):
            cells = _snapshot(thing)
            self._watched[id(thing)] = (lambda: _snapshot(thing) == cells, where)
        elif isinstance(thing, _CONTAINERS):
            before = _contents(thing)
            if not isinstance(thing, tuple):
                self._watched[id(thing)] = (lambda: _identical(before, _contents(thing)), where)
            for item in before:
                if type(item) is not int:
                    self.watch_contents(item, where)

    def changed(self) -> str | None:
        """Where the program reads something that is no longer as it was frozen."""
        return next((where for holds, where in self._watched.values() if not holds()), None)

    def _freeze(self, thing: Any, kind: Kind) -> int:
        if kind is FLOAT:
            return self.reserve(struct.unpack("q", struct.pack("d", thing)))
        if kind.layout == "sequence":
            items = [self.word(item) for item in self.items(thing)]
            hashed = hash(thing) if kind.cls is str else 0
            address = self.reserve([hashed, MISSING, len(items), 0, len(items), *items]) - 8 * HASH
            self._kept[-1][1 - HASH] = address + 8 * HEADER
            return address
        words = [self.word(UNBOUND.value)] * MOST_SLOTS
        for name, item in self.fields(thing).items():
            words[self.slot(kind, name)] = self.word(item)
        return self.reserve(words)

    def _describe(self, things: list[Any], depth: int) -> Type:
        """One type for many constants, with one site for each kind among them."""
        if depth > _DEEPEST:
            raise Unsupported("a constant that is nested too deeply")
        groups: dict[Kind, list[Any]] = {}
        for thing in {id(thing): thing for thing in things}.values():
            groups.setdefault(self.kind_of(thing), []).append(thing)
        found = NOTHING
        for kind, group in groups.items():
            if not kind.is_compound:
                found |= ints(min(group), max(group)) if kind is INT else kind.type
                continue
            if kind.cls is str:
                found |= self.frozen_text.type
                continue
            columns: dict[Hashable, list[Any]]
            length = NOTHING
            if kind.layout == "struct":
                names = dict.fromkeys(name for thing in group for name in self.fields(thing))
                columns = {
                    name: [self.fields(one).get(name, UNBOUND.value) for one in group] for name in names
                }
            else:
                rows = [self.items(thing) for thing in group]
                length = ints(min(map(len, rows)), max(map(len, rows)))
                if kind.cls is not list and length.low == length.high <= _MOST_FIXED:
                    columns = dict(enumerate(map(list, zip(*rows, strict=True))))
                else:
                    columns = {ITEMS: [item for row in rows for item in row]}
            slots = {name: self._describe(column, depth + 1) for name, column in columns.items()}
            found |= self._alike(kind, slots, length, frozen=True)
        return found

    def _boxed(self, value: Pack) -> Type:
        """The type of a Pack once it is stored. To keep such types few, only an array's shape keeps its bounds."""
        slots: dict[Hashable, Type] = {}
        for index, item in enumerate(map(self.type_of, value.items)):
            is_kept = INT not in item.kinds or (item.low == item.high and issubclass(value.cls, TypedArray))
            slots[index] = item if is_kept else item | ints(SMALLEST)
        kind, length = self.kind(value.cls, "sequence"), ints(len(slots), len(slots))
        found = self._alike(kind, slots, length, frozen=False)
        inner = [self._depths.get(site, 0) for item in slots.values() for site in item.sites]
        depth = 1 + max(inner, default=0)
        if depth > _DEEPEST // 2:
            raise Unsupported("tuples that are nested without bound")
        self._depths.update(dict.fromkeys(found.sites, depth))
        return found

    def _alike(self, kind: Kind, slots: dict[Hashable, Type], length: Type, *, frozen: bool) -> Type:
        key = (kind, tuple(slots.items()), length, frozen)
        if key not in self._types:
            facts = {name: Fact(item) for name, item in slots.items()}
            site = Site(kind, facts, Fact(length), frozen=frozen, constant=frozen)
            self._types[key] = site.type
        return self._types[key]


def _contents(thing: Any) -> list[Any]:
    return [*thing, *thing.values()] if isinstance(thing, dict | MappingProxyType) else list(thing)


def _identical(before: list[Any], after: list[Any]) -> bool:
    return len(before) == len(after) and all(map(is_, before, after))


def _snapshot(cells: Any) -> Hashable:
    return cells.shape, cells.dtype, cells.flags.writeable, cells.tobytes()
