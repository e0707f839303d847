"""The module's constants, frozen into native memory, and the watch that is kept on their originals."""

import struct
from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from operator import is_
from types import MappingProxyType
from typing import Any

from cwm.compiler import prelude
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.kinds import BOOL, FLOAT, INT, ITEMS, NOTHING, Fact, Kind, Site, Type, ints
from cwm.compiler.inference.set_tables import slots_of
from cwm.compiler.inference.values import UNBOUND, Closure, Const, Lazy, Operand, Pack, identity
from cwm.compiler.reading.classes import is_named_tuple, is_plain_class
from cwm.compiler.words import HEADER, HIGH, LANES, LONGEST, MOST_SLOTS, MOST_TAGS, SMALLEST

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
        self._depths: dict[Site, int] = {}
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
        cls = type(thing)
        if cls is int and SMALLEST <= thing <= HIGH:
            return INT
        if cls is bool or (cls is float and thing == thing):
            return BOOL if cls is bool else FLOAT
        if cls in (str, list, tuple, range, slice) or is_named_tuple(cls):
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

    def fields(self, thing: Any) -> dict[Hashable, Any]:
        """What the slots of a frozen struct hold."""
        if id(thing) not in self._fields:
            self._kept.append(thing)
            if self.kind_of(thing).keys:
                fields = thing
            elif type(thing) in _DICTS:
                fields = prelude.freeze_dict(thing)
            elif isinstance(thing, set | frozenset):
                fields = prelude.freeze_set(thing, slots_of(thing))
            else:
                names = [*getattr(thing, "__dict__", ()), *getattr(thing, "__slots__", ())]
                names = [name for name in names if not name.startswith("__") and hasattr(thing, name)]
                self.watch_shadows(thing, f"a {type(thing).__name__}")
                fields = {name: self.attribute(thing, name, name) for name in names}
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

    def watch_shadows(self, instance: Any, where: str) -> None:
        """Watch which of its class's attributes an object overrides."""

        def shadows() -> str:
            hidden = {
                name: getattr(type(instance), name, UNBOUND) for name in getattr(instance, "__dict__", ())
            }
            return " ".join(
                name for name, old in hidden.items() if not isinstance(old, Const | cached_property)
            )

        self.watch((id(instance), None), shadows, shadows(), where)

    def watch_contents(self, thing: Any, where: str) -> None:
        if isinstance(thing, _CONTAINERS) and id(thing) not in self._watched:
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
            items = [self.word(item) for item in _items(thing)]
            address = self.reserve([len(items), 0, len(items), *items])
            self._kept[-1][1] = address + 8 * HEADER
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
                rows = [_items(thing) for thing in group]
                length = ints(min(map(len, rows)), max(map(len, rows)))
                if kind.cls is not list and length.low == length.high <= _MOST_FIXED:
                    columns = dict(enumerate(map(list, zip(*rows, strict=True))))
                else:
                    columns = {ITEMS: [item for row in rows for item in row]}
            slots = {name: self._describe(column, depth + 1) for name, column in columns.items()}
            found |= self._alike(kind, slots, length, frozen=True)
        return found

    def _boxed(self, value: Pack) -> Type:
        """The type of a Pack once it is stored. Bounds are dropped, so that there are few such types."""
        slots: dict[Hashable, Type] = {}
        for index, item in enumerate(map(self.type_of, value.items)):
            slots[index] = item | ints(SMALLEST) if INT in item.kinds else item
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


def _items(thing: Any) -> Sequence[Any]:
    if isinstance(thing, range | slice):
        return (thing.start, thing.stop, thing.step)
    return list(map(ord, thing)) if isinstance(thing, str) else thing


def _contents(thing: Any) -> list[Any]:
    return [*thing, *thing.values()] if isinstance(thing, dict | MappingProxyType) else list(thing)


def _identical(before: list[Any], after: list[Any]) -> bool:
    return len(before) == len(after) and all(map(is_, before, after))
