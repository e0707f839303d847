"""Carrying a state from one step to the next: code that writes it as words, and builds it again read-only.

The words are those of `shapes`, except that what is pooled is a pointer here and a name in a row.
"""

from collections.abc import Callable, Hashable
from functools import reduce

import numpy as np

from cwm.compiler.emitting import flow, heap, numbers
from cwm.compiler.emitting.emitter import Emitter, pointer
from cwm.compiler.inference.kinds import BOOL, FLOAT, ITEMS, NOTHING, Fact, Kind, Site, Type, ints, site_of
from cwm.compiler.inference.values import NONE, Const, Dyn, Operand, Pack, class_of, same
from cwm.compiler.operations import iteration, records, sameness
from cwm.compiler.prelude import mappings, pooling, sets
from cwm.compiler.reading.definitions import HEAVY
from cwm.compiler.states.shapes import (
    DEEPEST,
    MUTABLE,
    SCALARS,
    SETS,
    TABLES,
    TOO_MUCH,
    Form,
    Place,
    StateLayout,
)
from cwm.compiler.tables.pool import SMALL, StringPool
from cwm.compiler.words import ARENA_BYTES, ITEM, MACHINE, MISSING, STATE_WORDS

#: The variable that counts the words so far.
_CURSOR = (0, "cursor")
_TOO_LARGE = f"a state that holds {TOO_MUCH}"


def clear_arena(c: Emitter, top: int = STATE_WORDS) -> None:
    c.store(top, "@top", MACHINE)
    c.store(c.op(f"add i64 {c.load('@epoch', MACHINE)}, 1"), "@epoch", MACHINE)


def write_state(c: Emitter, state: Operand, address: Operand) -> Operand:
    writer = _Writer(c, address)
    writer.value(writer.shape.root, state, exact=True)
    return c.env.pop(_CURSOR)


def read_state(c: Emitter, address: Operand) -> None:
    clear_arena(c, 0)
    reader = _Reader(c, address)
    state, (found, cell) = reader.value(reader.shape.root), _current(c)
    flow.learn(found, c.image.type_of(state))
    c.store(c.word(state), cell, MACHINE)
    c.guard(c.op(f"icmp ule i64 {c.load('@top', MACHINE)}, {STATE_WORDS}"), _TOO_LARGE)
    c.store(STATE_WORDS, "@top", MACHINE)


def current_state(c: Emitter) -> Operand:
    found, cell = _current(c)
    return c.from_word(c.load(cell, MACHINE), c.read(found))


def look_up(c: Emitter, name: str, key: Operand, hint: Operand) -> Operand:
    table = pointer(c.program.facts[StringPool].tables[name].address)
    found = c.op(f"call fastcc i64 @look_up(ptr {table}, i64 {c.raw(key)}, i64 {c.raw(hint)})")
    c.guard(c.op(f"icmp ne i64 {found}, {MISSING}"), "a string or a tuple that cannot be kept")
    return Dyn(ints(), found)


def _current(c: Emitter) -> tuple[Fact[Type], str]:
    return c.program.keep(_current, lambda: (Fact(NOTHING), pointer(c.image.reserve([0]))))


class _WordCursor:
    def __init__(self, c: Emitter, address: Operand) -> None:
        self.c, self._base = c, c.op(f"inttoptr i64 {c.raw(address)} to ptr")
        self.shape: StateLayout = c.program.facts[StateLayout]
        c.env[_CURSOR] = Const(0)

    def advance(self, count: Operand) -> str:
        """Move past some words, and give their address."""
        c, room = self.c, self.shape.capacity
        start, size = numbers.integer(c, c.env[_CURSOR]), numbers.integer(c, count)
        end, high = c.op(f"add i64 {start.ssa}, {size.ssa}"), start.type.high + size.type.high
        if high > room and isinstance(self, _Writer):
            c.guard(c.op(f"icmp ule i64 {end}, {room}"), _TOO_LARGE)
        c.env[_CURSOR] = numbers.bounded(min(start.type.low + size.type.low, room), min(high, room), end)
        return c.at(self._base, start.ssa)

    def each(self, sequence: Operand, take: Callable[[Operand], object]) -> None:
        iteration.iterate(self.c, Pack(iteration.Indices, (sequence,)), take, HEAVY)


class _Writer(_WordCursor):
    def value(self, place: Place, value: Operand, *, exact: bool, listed: bool = False) -> None:
        """Write any value. Its type is `exact` unless it is that of several places at once."""
        c, found = self.c, self.c.image.type_of(value)
        if exact:
            self._learn(place, found, scalars=not listed)
        if self._is_word(place, found):
            self._put(c.word(value))
        else:
            flow.cases(c, value, lambda one: self._one_kind(place, one, exact, listed))

    def _one_kind(self, place: Place, one: Operand, exact: bool, listed: bool) -> Operand:
        c, cls = self.c, class_of(one)
        return flow.first_of(
            c,
            [form for form in c.read(place.forms) if form.cls is cls],
            lambda form: self._fits(form, one),
            lambda form: self._form(place, form, one, exact, listed),
            lambda: c.give_up(f"a state that holds an unexpected {cls.__name__}"),
        )

    def _learn(self, place: Place, found: Type, *, scalars: bool) -> None:
        """Samples miss what is rare, so a place also takes from the code the classes that it may be given."""
        for kind in found.kinds:
            if all(form.cls is not kind.cls for form in place.forms.value):
                form = _form_of(kind, place.depth + 1)
                if form and (place.unknown or (scalars and not form.places)):
                    place.forms.set((*place.forms.value, form))

    def _is_word(self, place: Place, found: Type) -> bool:
        """Whether any value of a type is written as it is stored."""
        c = self.c

        def fits(form: Form, site: Site) -> bool:
            if form.way != "word" or form.cls is not site.kind.cls:
                return False
            if form.cls is not tuple:
                return site.kind.only is None or same(site.kind.only, Const(form.constant))
            one, length = Dyn(site.type), c.read(site.length)
            return length.low == length.high == form.length and all(
                self._is_word(part, heap.contents(c, one, index)) for index, part in enumerate(form.places)
            )

        return all(any(fits(form, site) for form in c.read(place.forms)) for site in found.sites)

    def _fits(self, form: Form, one: Operand) -> Operand:
        c = self.c
        if form.way == "constant" or form.cls is object:
            return sameness.identical(c, one, Const(form.constant))
        if form.keys and heap.kind_of(c, one).keys:
            return records.has_just(c, one, form.keys)
        if form.cls in TABLES:
            return c.run(pooling.is_like, one, *map(Const, (form.length, form.keys, form.constant)))
        if form.length is None:
            return Const(form.cls is not int or heap.kind_of(c, one).layout == "int")
        return numbers.compare(c, "eq", heap.length(c, one), Const(form.length))

    def _form(self, place: Place, form: Form, one: Operand, exact: bool, listed: bool) -> Operand:
        c = self.c
        if form.cls in MUTABLE:
            self._claim(one)
        if marker := place.marker(form):
            self._put(marker)
        match form.way:
            case "word":
                for index, part in enumerate(form.places):  # only to see that they fit
                    cursor = c.env[_CURSOR]
                    self.value(part, heap.item(c, one, Const(index)), exact=False)
                    c.env[_CURSOR] = cursor
                self._put(c.word(one))
            case "real":
                bits = c.op(f"bitcast double {c.raw(one)} to i64")
                for half in (c.op(f"shl i64 {bits}, 32"), bits):
                    self._put(c.op(f"ashr i64 {half}, 32"))
            case "fields" if form.keys and heap.kind_of(c, one).keys:
                for key, part in zip(form.keys, form.places, strict=True):
                    self.value(part, flow.bound(c, heap.field(c, one, key)), exact=exact, listed=listed)
            case "fields":
                items = c.run(pooling.values_in, one) if form.keys else one
                for index, part in enumerate(form.places):
                    item = heap.item(c, items, Const(index))
                    self.value(part, item, exact=exact and not form.keys, listed=True)
            case "items" | "table":
                columns = [heap.field(c, one, "_table") if form.cls in SETS else one]
                if form.way == "table":
                    columns = [c.run(column, one) for column in (pooling.keys_in, pooling.values_in)]
                if form.length is None:
                    self._put(c.raw(heap.length(c, columns[0])))
                for part, column in zip(form.places, columns, strict=True):
                    self._items(part, column, form.length, exact)
        return NONE

    def _items(self, place: Place, items: Operand, length: int | None, exact: bool) -> None:
        c = self.c
        items = Dyn(c.image.type_of(items), c.raw(items))
        if exact:
            self._learn(place, heap.contents(c, items), scalars=False)
        if self._is_word(place, heap.contents(c, items)):
            count = Const(length) if length else heap.length(c, items)
            heap.copy(c, self.advance(count), heap.data(c, items), count)
        else:
            self.each(
                items, lambda index: self.value(place, heap.item(c, items, index), exact=exact, listed=True)
            )

    def _claim(self, one: Operand) -> None:
        """Give up on a list or a dict that the state holds twice, since two would come back."""
        c = self.c
        reason = f"a state that holds one {class_of(one).__name__} twice"
        if any(site.sealed for site in heap.sites(c, one)):
            c.give_up("a state that holds a cached result")
        for site in heap.sites(c, one):
            site.writers.add(None)
        stamps = c.program.keep(_Writer, lambda: np.zeros(ARENA_BYTES, np.uint8))
        offset = c.op(f"and i64 {c.op(f'ptrtoint ptr {c.raw(one)} to i64')}, {ARENA_BYTES - 8}")
        cell = c.op(f"getelementptr i8, ptr {pointer(stamps.ctypes.data)}, i64 {offset}")
        epoch = c.load("@epoch", MACHINE)
        c.guard(c.op(f"icmp ne i64 {c.load(cell, ITEM)}, {epoch}"), reason)
        c.store(epoch, cell, ITEM)

    def _put(self, word: int | str) -> None:
        self.c.store(word, self.advance(Const(1)), ITEM)


class _Reader(_WordCursor):
    def value(self, place: Place) -> Operand:
        c, forms = self.c, self.c.read(place.forms)
        if len(forms) == 1 and forms[0].way != "word":
            return self._form(forms[0])
        word = self._take()
        return flow.first_of(
            c,
            [form for form in forms if form.way != "word"],
            lambda form: c.flag(f"icmp eq i64 {word}, {place.marker(form)}"),
            self._form,
            lambda: c.from_word(word, self._words(place)),
        )

    def _words(self, place: Place, bound: int = 0) -> Type:
        """The type of what is one word at a place."""
        c, bound = self.c, bound or self.shape.bound

        def type_of(form: Form) -> Type:
            if form.cls is tuple:
                slots = {index: self._words(part, SMALL) for index, part in enumerate(form.places)}
                kind, length = c.image.kind(tuple, "sequence"), ints(len(slots), len(slots))
                return c.program.keep(form, lambda: site_of(kind, slots, length)).type
            if form.cls is str:
                return c.image.frozen_text.type
            if form.cls is int:
                return ints(-bound, bound - 1)
            return BOOL.type if form.cls is bool else c.image.kind_of(form.constant).type

        forms = [form for form in c.read(place.forms) if form.way == "word"]
        return reduce(Type.__or__, map(type_of, forms), NOTHING)

    def _form(self, form: Form) -> Operand:
        c = self.c
        match form.way:
            case "constant":
                return Const(form.constant)
            case "real":
                low, high = c.op(f"and i64 {self._take()}, {2**32 - 1}"), c.op(f"shl i64 {self._take()}, 32")
                return Dyn(FLOAT.type, c.op(f"bitcast i64 {c.op(f'or i64 {low}, {high}')} to double"))
            case "fields" if form.keys:
                return self._struct(form, dict(zip(form.keys, map(self.value, form.places), strict=True)))
            case "fields":
                return Pack(tuple, tuple(map(self.value, form.places)))
        count = Const(form.length) if form.length else Dyn(ints(0, self.shape.capacity), self._take())
        if form.way == "items" and form.cls not in SETS:
            return self._items(form.cls, form.places[0], count)
        columns = [self._items(list, part, count) for part in form.places]
        if form.cls in SETS:
            made = c.run(sets.with_slots, Const(form.cls), *columns)
        else:
            made = c.run(mappings.with_columns, Const(form.cls), *columns, Const(form.constant))
        names = c.read(heap.kind_of(c, made).slots)
        return self._struct(form, {name: heap.field(c, made, name) for name in names})

    def _struct(self, form: Form, fields: dict[Hashable, Operand]) -> Operand:
        kind = self.c.image.kind(form.cls, "struct", form.keys)
        return heap.struct(self.c, self.c.program.keep(form, lambda: site_of(kind, {})), fields)

    def _items(self, cls: type, place: Place, count: Operand) -> Operand:
        c, kind = self.c, self.c.image.kind(cls, "sequence")
        site = c.program.keep(place, lambda: site_of(kind, {ITEMS: NOTHING}))
        site = c.image.fresh_text if cls is str else site
        flow.learn(site.length, c.image.type_of(count))
        made = Dyn(site.type, heap.blank(c, cls, count).ssa)

        def put(index: Operand) -> None:
            flow.learn(site.slot(ITEMS), c.image.type_of(item := self.value(place)))
            heap.put_expected(c, made, index, item)

        if all(form.way == "word" for form in c.read(place.forms)):
            flow.learn(site.slot(ITEMS), NOTHING if cls is str else self._words(place))
            heap.copy(c, heap.data(c, made), self.advance(count), count)
        else:
            self.each(made, put)
        return made

    def _take(self) -> str:
        return self.c.load(self.advance(Const(1)), ITEM)


def _form_of(kind: Kind, depth: int) -> Form | None:
    """A form for any value of a kind, whose contents are yet to be learnt."""
    cls = kind.cls
    if depth > DEEPEST or (kind.only and cls is not type(None)):
        return None
    if cls in (*SCALARS, str, float):
        return Form(cls, "real" if cls is float else "word")
    if kind.keys:
        return Form(cls, "fields", [Place(depth) for _ in kind.keys], len(kind.keys), kind.keys)
    if cls is dict:
        return Form(cls, "table", [Place(depth), Place(depth)])
    return Form(cls, "items", [Place(depth)]) if cls in (list, tuple) else None
