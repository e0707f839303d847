"""Native code that writes a state as words. What is pooled is a pointer here, and a name in a row."""

from collections import deque
from dataclasses import replace

from cwm.compiler.emitting import counting, flow, heap, numbers
from cwm.compiler.inference.kinds import Kind, Site, Type
from cwm.compiler.inference.values import FALSE, NONE, TRUE, UNBOUND, Const, Dyn, Operand, class_of, same
from cwm.compiler.operations import instances, records
from cwm.compiler.operations.arrays import views
from cwm.compiler.prelude import pooling
from cwm.compiler.reading.arrays import NUMPY_SCALARS, TypedArray
from cwm.compiler.reading.classes import is_equal_only_to_itself
from cwm.compiler.states.cursor import CURSOR, TOO_LARGE, WordCursor
from cwm.compiler.states.forms import DEEPEST, NOT_IN_ROWS, SCALARS, SETS, TABLES, Form, Place, scalar_form
from cwm.compiler.words import ARENA_BYTES, ITEM, MACHINE


class StateWriter(WordCursor):
    checks_room = True

    def value(self, place: Place, value: Operand, *, exact: bool, listed: bool = False) -> None:
        """Write any value. Its type is `exact` unless it is that of several places at once."""
        c, found = self.c, self.c.image.type_of(value)
        if place.is_steady and not same(c.image.constant(value), Const(c.read(place.forms)[0].constant)):
            place.lose_hope()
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
                if form and (place.unknown or (scalars and (not form.places or form.cls in NUMPY_SCALARS))):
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
            if same(c.image.constant(one), Const(form.constant)):
                return TRUE
            return (
                FALSE
                if isinstance(one, Const)
                else c.flag(f"icmp eq i64 {c.word(one)}, {c.word(Const(form.constant))}")
            )
        if form.way == "array":
            return c.run(pooling.is_array_like, one, Const(form.shape))
        if form.way == "fields" and form.keys and heap.kind_of(c, one).keys:
            return records.has_just(c, one, form.keys)
        if form.cls in TABLES:
            return c.run(pooling.is_like, one, *map(Const, (form.length, form.keys, form.constant)))
        if form.length is None:
            return Const(form.cls is not int or heap.kind_of(c, one).layout == "int")
        return numbers.compare(c, "eq", heap.length(c, one), Const(form.length))

    def _form(self, place: Place, form: Form, one: Operand, exact: bool, listed: bool) -> Operand:
        c = self.c
        if form.is_changeable:
            self._claim(one)
        if marker := place.marker(form):
            self._put(marker)
        match form.way:
            case "word":
                for index, part in enumerate(form.places):  # only to see that they fit
                    cursor = c.env[CURSOR]
                    self.value(part, heap.item(c, one, Const(index)), exact=False)
                    c.env[CURSOR] = cursor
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
                    self.value(
                        part, item, exact=exact and not form.keys, listed=listed or form.cls in (tuple, dict)
                    )
            case "object":
                self._attributes(form, one, exact, listed)
            case "array":
                self._array(form, one)
            case "items" | "table":
                columns = [
                    heap.field(c, one, "_table")
                    if form.cls in SETS
                    else c.run(list, one)
                    if form.cls is deque
                    else one
                ]
                if form.way == "table":
                    columns = [
                        c.run(column, one)
                        for column in (pooling.keys_in, pooling.values_in)[-len(form.places) :]
                    ]
                count = Const(form.length) if form.length else heap.length(c, columns[0])
                if form.length is None:
                    self._put(c.raw(count))
                for part, column in zip(form.places, columns, strict=True):
                    self._items(part, column, Const(0), count, exact=exact)
        return NONE

    def _attributes(self, form: Form, one: Operand, exact: bool, listed: bool) -> None:
        c, names = self.c, form.keys or ()
        if is_equal_only_to_itself(form.cls) and any(site.constant for site in heap.sites(c, one)):
            c.guard(
                heap.is_in_arena(c, one), f"a state that holds a {form.cls.__name__} that outlives the game"
            )
        instances.require_only(
            c,
            one,
            names,
            f"a state that holds a {form.cls.__name__} with other attributes than those sampled",
        )
        for name, part in zip(names, form.places, strict=True):
            value, is_optional = (
                heap.field(c, one, name),
                any(mark.constant is UNBOUND.value for mark in c.read(part.forms)),
            )
            self.value(part, value if is_optional else flow.bound(c, value), exact=exact, listed=listed)

    def _array(self, form: Form, one: Operand) -> None:
        c, view, cells = self.c, views.view_of(self.c, one), form.places[0]
        if self.layout.keeps_order:
            is_in_rows = views.is_surely_contiguous(c, view)
            flow.choose(c, is_in_rows, lambda: NONE, lambda: c.give_up(f"a state that holds {NOT_IN_ROWS}"))
        for size in view.shape if form.shape is None else ():
            c.guard(c.op(f"icmp ule i64 {c.raw(size)}, {self.layout.capacity}"), TOO_LARGE)
            self._put(c.raw(size))
        view = replace(view, shape=tuple(map(Const, form.shape))) if form.shape else view
        if views.is_one_run(c, view):
            self._items(cells, view.cells, view.start, view.size(c), exact=False)
        else:
            views.each_number(c, view, lambda number: self.value(cells, number, exact=False))

    def _items(self, place: Place, items: Operand, start: Operand, count: Operand, *, exact: bool) -> None:
        c = self.c
        items = Dyn(c.image.type_of(items), c.raw(items))

        def write(index: Operand) -> None:
            item = heap.item(c, items, numbers.arithmetic(c, "add", start, index))
            self.value(place, item, exact=exact, listed=True)

        if exact:
            self._learn(place, heap.contents(c, items), scalars=False)
        if self._is_word(place, heap.contents(c, items)):
            heap.copy(c, self.advance(count), heap.offset(c, heap.data(c, items), start), count)
        else:
            counting.count(c, lambda: count, write)

    def _claim(self, one: Operand) -> None:
        """Give up on something that the state holds twice, since two would come back."""
        c = self.c
        reason = f"a state that holds one {class_of(one).__name__} twice"
        one = views.view_of(c, one).cells if issubclass(class_of(one), TypedArray) else one
        if any(site.sealed for site in heap.sites(c, one)):
            c.give_up("a state that holds a cached result")
        for site in heap.sites(c, one):
            site.told_apart.set(True)
        offset = c.op(f"and i64 {c.op(f'ptrtoint ptr {c.raw(one)} to i64')}, {ARENA_BYTES - 8}")
        cell = c.op(f"getelementptr i8, ptr {c.buffer(StateWriter, ARENA_BYTES // 8)}, i64 {offset}")
        epoch = c.load("@epoch", MACHINE)
        c.guard(c.op(f"icmp ne i64 {c.load(cell, ITEM)}, {epoch}"), reason)
        c.store(epoch, cell, ITEM)

    def _put(self, word: int | str) -> None:
        self.c.store(word, self.advance(Const(1)), ITEM)


def _form_of(kind: Kind, depth: int) -> Form | None:
    """A form for any value of a kind, whose contents are yet to be learnt."""
    cls = kind.cls
    if depth > DEEPEST or (kind.only and cls is not type(None)):
        return None
    if cls in (*SCALARS, str, float):
        return scalar_form(cls)
    if cls in NUMPY_SCALARS:
        return Form(cls, "fields", [Place(depth, [scalar_form(type(cls().item()))])])
    if kind.keys:
        return Form(cls, "fields", [Place(depth) for _ in kind.keys], len(kind.keys), kind.keys)
    if cls is dict:
        return Form(cls, "table", [Place(depth), Place(depth)])
    return Form(cls, "items", [Place(depth)]) if cls in (list, tuple) else None
