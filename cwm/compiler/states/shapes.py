"""The shape of a module's states, learnt from samples, and how CPython writes such a state as words.

Equal words mean the very same state, and a state has just one spelling. `carry` does the same natively.
"""

import math
import struct
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import chain, islice
from typing import Any, Literal

from cwm.compiler.errors import Unfit
from cwm.compiler.inference.kinds import FLOAT, Fact
from cwm.compiler.inference.set_tables import set_with_slots, slots_of
from cwm.compiler.inference.values import identity
from cwm.compiler.prelude import FREE, GONE
from cwm.compiler.tables.pool import SMALL, StringPool
from cwm.compiler.words import LANES, MOST_SLOTS, MOST_WORDS
from cwm.contract.values import spread

SCALARS = (int, bool, type(None))
TABLES = (dict, Counter, defaultdict)
SETS = (set, frozenset)
MUTABLE = (list, set, *TABLES)
DEEPEST = 8
TOO_MUCH = "more than there is room for"
#: A dict or a tuple is laid out item by item if the samples show no more layouts, and no more items, than this.
_MOST_LAYOUTS, _MOST_ITEMS = 3, 16
#: Strings and tuples are pooled if they are this short, or if the samples show this few.
_SHORT, _FEW = 4, 200
#: The most items from which one place is learnt.
_MOST_LEARNT = 200_000
_HALVES, _REAL = struct.Struct("ii"), struct.Struct("d")


@dataclass(eq=False)
class Form:
    """One way to write the values of a class.

    word: an int, a bool or None is one word, and so is a pooled string or tuple.
    real: a float is two words, the halves of its bits.
    constant: an enum's member needs no word.
    fields: a dict with just these keys, or a tuple of just this length, is one value after another.
    items: a list, tuple or string is its length, unless that is fixed, and its items. A set is its slots.
    table: any other dict is its length likewise, its keys and its values.
    """

    cls: Any
    way: Literal["word", "real", "constant", "fields", "items", "table"]
    places: list["Place"] = field(default_factory=list)
    length: int | None = None
    keys: tuple[Any, ...] | None = None
    #: The member of an enum, the mark of a slot without a member, or the factory of a defaultdict.
    constant: Any = None

    def fits(self, value: Any) -> bool:
        if self.length is not None and len(value) != self.length:
            return False
        if self.keys and [*map(identity, value)] != [*map(identity, self.keys)]:
            return False
        if self.way == "constant" or self.cls is object:
            return value is self.constant
        return getattr(value, "default_factory", None) is self.constant


class Place:
    """The forms that may stand at one place in a state. Where there are several, a marker says which."""

    def __init__(self, depth: int, forms: Sequence[Form] = ()) -> None:
        self.depth, self.forms = depth, Fact(tuple(forms))
        #: Whether the samples showed nothing here but None, so that only the code can tell what else may come.
        self.unknown = all(form.cls is type(None) for form in forms)

    def __repr__(self) -> str:
        return repr(self.forms.value)

    def marker(self, form: Form) -> int | None:
        forms = self.forms.value
        return None if len(forms) == 1 or form.way == "word" else FLOAT.word + forms.index(form)


class StateLayout:
    """The shape of some sampled states, with room to spare. `actions` are strings known to be few."""

    def __init__(self, states: list[Any], actions: set[Any], pool: StringPool) -> None:
        self.pool, self._actions = pool, actions
        #: Ints lie from -bound up to bound.
        self.bound = SMALL
        self.root = self._place(states, 0)
        self.capacity, sizes = MOST_WORDS, []
        #: For each of 200 of the states, None or else what it holds that does not fit.
        self.misfits: list[str | None] = []
        for state in spread(states, 200):
            try:
                sizes.append(len(self.write(state)))
                self.misfits.append(None)
            except Unfit as error:
                self.misfits.append(str(error))
        most = max(sizes, default=MOST_WORDS)
        self.capacity = min((4 * most - 3 * min(sizes, default=0)) // LANES * LANES + 32, MOST_WORDS)

    def write(self, state: Any) -> list[int]:
        """The words of a state; or Unfit."""
        words: list[int] = []
        self._write(self.root, state, words, set())
        if len(words) > self.capacity:
            raise Unfit(TOO_MUCH)
        return words

    def read(self, words: Sequence[int]) -> Any:
        return self._read(self.root, iter(words))

    def _write(self, place: Place, value: Any, words: list[int], seen: set[int]) -> None:
        cls = type(value)
        for form in place.forms.value:
            if form.cls is cls and (cls in SCALARS or form.fits(value)):
                break
        else:
            raise Unfit(f"an unexpected {cls.__name__}")
        if cls in MUTABLE:
            if id(value) in seen:
                raise Unfit(f"one {cls.__name__} twice")
            seen.add(id(value))
        if marker := place.marker(form):
            words.append(marker)
        match form.way:
            case "word" if cls is int:
                if not -self.bound <= value < self.bound:
                    raise Unfit("a large integer")
                words.append(value)
            case "word":
                for index, part in enumerate(form.places):  # only to see that they fit
                    self._write(part, value[index], [], seen)
                words.append(self.pool.name(value))
            case "real":
                if math.isnan(value):
                    raise Unfit("NaN")
                words += _HALVES.unpack(_REAL.pack(value))
            case "fields":
                for part, item in zip(form.places, value.values() if form.keys else value, strict=True):
                    self._write(part, item, words, seen)
            case "items" | "table":
                if len(value) > self.capacity:
                    raise Unfit(TOO_MUCH)
                words += [len(_columns(value)[0])] if form.length is None else []
                for part, column in zip(form.places, _columns(value), strict=True):
                    for item in column:
                        self._write(part, item, words, seen)

    def _read(self, place: Place, words: Iterator[int]) -> Any:
        form, *others = place.forms.value
        if others or form.way == "word":
            if not 0 <= (index := (word := next(words)) - FLOAT.word) <= len(others):
                return self.pool.named(word)
            form = place.forms.value[index]
        match form.way:
            case "real":
                return _REAL.unpack(_HALVES.pack(*islice(words, 2)))[0]
            case "constant":
                return form.constant
            case "fields":
                items = [self._read(part, words) for part in form.places]
                return dict(zip(form.keys, items, strict=True)) if form.keys else tuple(items)
        count = next(words) if form.length is None else form.length
        items, *values = ([self._read(part, words) for _ in range(count)] for part in form.places)
        if form.cls in SETS:
            return set_with_slots(form.cls, items)
        if form.way == "items":
            return "".join(map(chr, items)) if form.cls is str else form.cls(items)
        table = dict(zip(items, *values, strict=True))
        return defaultdict(form.constant, table) if form.cls is defaultdict else form.cls(table)

    def _place(self, values: Sequence[Any], depth: int) -> Place:
        groups: dict[type, list[Any]] = {}
        for value in {id(value): value for value in values}.values() if depth < DEEPEST else ():
            groups.setdefault(type(value), []).append(value)
        forms = [
            form for cls in sorted(groups, key=repr) for form in self._forms(cls, groups[cls], depth + 1)
        ]
        return Place(depth, forms)

    def _forms(self, cls: type, group: list[Any], depth: int) -> list[Form]:
        if cls is int and max(map(abs, group)) >= 2**20:
            self.bound = 2**62
        if cls in SCALARS or cls is float:
            return [Form(cls, "real" if cls is float else "word")]
        if issubclass(cls, Enum):
            return [Form(cls, "constant", constant=member) for member in cls]
        if cls in SETS:
            members = self._place([*chain(*group)], depth)
            marks = [Form(object, "word", constant=mark) for mark in (FREE, GONE)]
            members.forms.set((*members.forms.value, *marks))
            return [Form(cls, "items", [members])]
        if cls not in (str, list, tuple, *TABLES):
            return []
        if cls is str and (max(map(len, group)) <= _SHORT or len(set(group) - self._actions) <= _FEW):
            return [Form(str, "word")]
        if forms := self._layouts(cls, group, depth):
            return forms
        lengths, factory = set(map(len, group)), getattr(group[0], "default_factory", None)
        columns = map(_columns, spread(group, _MOST_LEARNT // (max(lengths) + 1) + 1))
        places = [self._place([*chain(*parts)], depth) for parts in zip(*columns, strict=True)]
        length = (lengths.pop() or None) if len(lengths) == 1 else None
        return [Form(cls, "table" if cls in TABLES else "items", places, length, constant=factory)]

    def _layouts(self, cls: type, group: list[Any], depth: int) -> list[Form]:
        """The forms that lay some dicts or tuples out item by item, if there are few."""
        layouts: dict[tuple[Any, ...], list[Any]] = {}
        for value in group if cls in (dict, tuple) else ():
            keys, items = (tuple(value), [*value.values()]) if cls is dict else (range(len(value)), value)
            mixed = cls is dict and any(type(item) is list for item in items)
            most = MOST_SLOTS if mixed else _MOST_ITEMS if cls is dict else _SHORT
            if not 0 < len(keys) <= most or {*map(type, keys)} - {int, str} or len(layouts) > _MOST_LAYOUTS:
                return []
            layouts.setdefault(tuple(keys), []).append(items)
        forms = []
        for keys, rows in layouts.items():
            places = [self._place(column, depth) for column in zip(*rows, strict=True)]
            ways = {frozenset(form.way for form in place.forms.value) for place in places}
            pooled = cls is tuple and ways == {frozenset(["word"])} and len(set(map(repr, rows))) <= _FEW
            way: Any = "word" if pooled and self.bound == SMALL else "fields"
            forms.append(Form(cls, way, places, len(keys), keys if cls is dict else None))
        return forms


def _columns(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [value, value.values()]
    return [[*map(ord, value)] if type(value) is str else slots_of(value) if type(value) in SETS else value]
