"""Native code that builds a read-only state from its words."""

from collections import deque
from collections.abc import Hashable
from dataclasses import replace
from functools import reduce
from typing import Any

from cwm.compiler.emitting import counting, flow, heap, numbers
from cwm.compiler.inference.kinds import BOOL, FLOAT, ITEMS, NOTHING, Type, ints, site_of
from cwm.compiler.inference.values import NONE, UNBOUND, Const, Dyn, Operand, Pack
from cwm.compiler.operations import sameness
from cwm.compiler.operations.arrays import views
from cwm.compiler.prelude import deques, mappings, sets
from cwm.compiler.states.cursor import WordCursor
from cwm.compiler.states.forms import SETS, Form, Place
from cwm.compiler.tables.pool import SMALL
from cwm.compiler.words import DISORDERED, ITEM, SET_SLOTS


class StateReader(WordCursor):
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
        c, bound = self.c, bound or self.layout.bound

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
                return Pack(form.cls, tuple(map(self.value, form.places)))
            case "object":
                return self._object(form)
            case "array":
                sizes = (
                    [*map(Const, form.shape)]
                    if form.shape
                    else [self._count() for _ in range(form.cls.dimensions)]
                )
                view = views.over(c, form.cls.scalar_class, NONE, tuple(sizes))
                count = numbers.extreme(c, "min", view.size(c), Const(self.layout.capacity))
                return replace(view, cells=self._items(list, form.places[0], count)).value(c)
        count = Const(form.length) if form.length else self._count()
        if form.way == "items" and form.cls not in (deque, *SETS):
            return self._items(form.cls, form.places[0], count)
        columns = [self._items(list, part, count) for part in form.places]
        if form.keys:
            return self._with_fixed_keys(form, *columns)
        if form.cls is deque:
            made = c.run(deques.with_items, *columns)
        elif form.cls in SETS:
            made = c.run(sets.with_slots, Const(form.cls), *columns)
        else:
            made = c.run(mappings.with_columns, Const(form.cls), *columns, Const(form.constant))
        names = c.read(heap.kind_of(c, made).slots)
        return self._struct(form, {name: heap.field(c, made, name) for name in names})

    def _with_fixed_keys(self, form: Form, values: Operand) -> Operand:
        """A dict whose keys, and their table, are made once."""
        c, kind = self.c, self.c.image.kind(form.cls, "struct")

        def own(thing: Any) -> Operand:
            """It is no constant of the module's, so a state cannot hold it twice."""
            if type(thing) is not list:
                return Const(thing)
            (site,) = heap.sites(c, Const(thing))
            return Dyn(
                c.program.keep((form, site), lambda: replace(site, constant=False)).type, c.raw(Const(thing))
            )

        fixed = c.program.keep((form, dict), lambda: mappings.freeze_dict(dict.fromkeys(form.keys or ())))
        fields = {name: own(thing) for name, thing in fixed.items() if name != "_values"}
        fields |= {"_values": values, "_factory": Const(form.constant)}
        return heap.struct(c, c.program.keep(form, lambda: site_of(kind, {})), fields)

    def _object(self, form: Form) -> Operand:
        c, kind = self.c, self.c.image.kind(form.cls, "struct")
        fields: dict[Hashable, Operand] = dict(
            zip(form.keys or (), map(self.value, form.places), strict=True)
        )
        bits: Operand = Const(c.image.set_slots(kind, fields) & DISORDERED)
        for name, value in fields.items():
            is_set = flow.negate(c, sameness.identical(c, value, UNBOUND))
            bits = numbers.arithmetic(
                c, "add", bits, numbers.arithmetic(c, "mul", is_set, Const(1 << c.image.slot(kind, name)))
            )
        return heap.struct(c, c.program.keep(form, lambda: site_of(kind, {})), fields | {SET_SLOTS: bits})

    def _count(self) -> Operand:
        return Dyn(ints(0, self.layout.capacity), self._take())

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
            counting.count(c, lambda: count, put)
        return made

    def _take(self) -> str:
        return self.c.load(self.advance(Const(1)), ITEM)
