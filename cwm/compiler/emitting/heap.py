"""Sequences and structs in memory. Nothing here checks an index: callers do."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from cwm.compiler.emitting import numbers
from cwm.compiler.emitting.emitter import NO_MEMORY, Emitter
from cwm.compiler.emitting.flow import learn
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.kinds import INT, ITEMS, NOTHING, Kind, Site, Type, ints
from cwm.compiler.inference.values import (
    UNBOUND,
    Closure,
    Const,
    Dyn,
    Operand,
    Pack,
    class_of,
    exploded,
    scoped,
)
from cwm.compiler.reading.arrays import TypedArray
from cwm.compiler.words import ARENA_BYTES, FIELD, HEADER, ITEM, LONGEST, MACHINE, PAYLOAD, SHAPE, STATE_WORDS

_READ_ONLY = "a change to an argument, a global or a cached result"
FENCED = "a recursive generator whose data is changed while it runs"
_FIRST_ROOM, _SPARE_ROOM = 24, 4


def sites(c: Emitter, value: Operand) -> frozenset[Site]:
    return c.image.type_of(value).sites


def contents(c: Emitter, value: Operand, slot: Hashable = ITEMS) -> Type:
    """The type of one slot of some objects. Of a sequence, ITEMS stands for any index."""
    found = NOTHING
    for site in sites(c, value):
        if site.kind.layout == "struct":
            absent = site.frozen and slot not in site.slots
            part = c.image.type_of(UNBOUND) if absent else c.read(site.slot(slot))
        elif slot == ITEMS or ITEMS in site.slots:
            part = reduce(Type.__or__, map(c.read, site.slots.values()), NOTHING)
        else:
            part = site.slots[slot].value if slot in site.slots else NOTHING
        found |= _sealed(c, part) if site.sealed else part
    return found


def length(c: Emitter, sequence: Operand) -> Operand:
    if isinstance(sequence, Const):
        return Const(len(c.image.items(sequence.value)))
    if isinstance(sequence, Pack):
        return Const(len(sequence.items))
    known = reduce(Type.__or__, (c.read(site.length) for site in sites(c, sequence)))
    if known.low == known.high:
        return Const(known.low)
    return Dyn(ints(max(known.low, 0), min(known.high, LONGEST)), c.load(c.raw(sequence), SHAPE))


def data(c: Emitter, sequence: Operand) -> str:
    """The address of a sequence's first item."""
    sequence = _in_memory(c, sequence)
    if not isinstance(sequence, Const) and any(c.read(site.moved) for site in sites(c, sequence)):
        return c.load(c.at(c.raw(sequence), 1), SHAPE, "ptr")
    return c.at(c.raw(sequence), HEADER)


def offset(c: Emitter, base: str, index: Operand) -> str:
    return c.at(base, numbers.integer(c, index).ssa)


def item(c: Emitter, sequence: Operand, index: Operand) -> Operand:
    """An item of a sequence; of a string, its code point."""
    if isinstance(index, Const) and isinstance(sequence, Const):
        things = c.image.items(sequence.value)
        return Const(things[index.value]) if 0 <= index.value < len(things) else c.give_up()
    if isinstance(index, Const) and isinstance(sequence, Pack):
        place: int = index.value
        return sequence.items[place] if 0 <= place < len(sequence.items) else c.give_up()
    sequence = _in_memory(c, sequence)
    found = contents(c, sequence, index.value if isinstance(index, Const) else ITEMS)
    if found.low == found.high and found.kind is INT and issubclass(class_of(sequence), TypedArray):
        return Const(found.low)
    return c.from_word(c.load(offset(c, data(c, sequence), index), ITEM), found)


def unpacked(c: Emitter, value: Operand, most: int = 12) -> Operand:
    """An immutable sequence of a known, short length as a Pack; anything else as it is."""
    if isinstance(value, Dyn) and (kind := value.type.kind) and kind.layout == "sequence":
        count = length(c, value) if kind.cls not in (list, str) else None
        if isinstance(count, Const) and count.value <= most:
            return Pack(kind.cls, tuple(item(c, value, Const(index)) for index in range(count.value)))
    return exploded(value, most)


def blank(c: Emitter, cls: type, count: Operand, room: int = 0) -> Dyn:
    """A new sequence whose items are yet to be put."""
    site, size = _sequence_site(c, cls), numbers.integer(c, count)
    if size.type.low < 0 or size.type.high > LONGEST:
        c.guard(c.op(f"icmp ule i64 {size.ssa}, {LONGEST}"), NO_MEMORY)
    learn(site.length, ints(max(size.type.low, 0), max(size.type.high, 0)))
    header = c.allocate(c.op(f"add i64 {room or size.ssa}, {HEADER}"))
    c.describe(header, size.ssa, c.at(header, HEADER), room or size.ssa)
    return Dyn(site.type, header)


def sequence_of(c: Emitter, cls: type, items: Sequence[Operand]) -> Dyn:
    made = blank(c, cls, Const(len(items)), 0 if items else _FIRST_ROOM)
    if not items:  # it is sure to grow
        _let_grow(c, made)
    admit(c, made, reduce(Type.__or__, (_storable(c, one) for one in items), NOTHING))
    for index, one in enumerate(items):
        c.store(c.word(one), c.at(c.at(made.ssa, HEADER), index), ITEM)
    return made


def put(c: Emitter, sequence: Operand, index: Operand, value: Operand) -> None:
    expect(c, sequence, value)
    put_expected(c, sequence, index, value)


def expect(c: Emitter, sequence: Operand, value: Operand) -> None:
    admit(c, sequence, _storable(c, value))


def put_expected(c: Emitter, sequence: Operand, index: Operand, value: Operand) -> None:
    c.store(c.word(value), offset(c, data(c, sequence), index), ITEM)


def resize(c: Emitter, sequence: Operand, count: Operand) -> None:
    """Change a sequence's length. New items are yet to be put."""
    _let_grow(c, sequence)
    header, size = c.raw(sequence), numbers.integer(c, count).ssa
    c.guard(c.op(f"call fastcc i1 @resize(ptr {header}, i64 {size})"), NO_MEMORY)


def push(c: Emitter, sequence: Operand, value: Operand, only_if: Dyn | None = None) -> None:
    count = c.load(c.raw(sequence), SHAPE)
    resize(c, sequence, Dyn(ints(1, LONGEST), c.op(f"add nuw nsw i64 {count}, 1")))
    put(c, sequence, Dyn(ints(0, LONGEST), count), value)
    if only_if:
        c.store(c.op(f"add nuw nsw i64 {count}, {numbers.integer(c, only_if).ssa}"), c.raw(sequence), SHAPE)


def blit(c: Emitter, target: Operand, at: Operand, source: Operand, start: Operand, count: Operand) -> None:
    """Copy items from one sequence into another, or within one."""
    source = _in_memory(c, source)
    admit(c, target, contents(c, source))
    to, origin = (offset(c, data(c, one), i) for one, i in ((target, at), (source, start)))
    size = c.op(f"shl i64 {numbers.integer(c, count).ssa}, 3")
    how = "memcpy" if sites(c, target).isdisjoint(sites(c, source)) else "memmove"
    c.do(f"call void @llvm.{how}.p0.p0.i64(ptr {to}, ptr {origin}, i64 {size}, i1 false), !tbaa !{ITEM}")


def copy(c: Emitter, target: str, source: str, count: Operand) -> None:
    """Copy words, and perhaps up to LANES more. For a few, that is far quicker than the C library."""
    if isinstance(count, Const):
        runs = f"ptr {target}, ptr {source}, i64 {8 * count.value}"
        c.do(f"call void @llvm.memcpy.p0.p0.i64({runs}, i1 false), !tbaa !{ITEM}")
    else:
        c.do(f"call fastcc void @copy_lanes(ptr {target}, ptr {source}, i64 {numbers.integer(c, count).ssa})")


def excerpt(c: Emitter, cls: type, source: Operand, start: Operand, count: Operand) -> Operand:
    """A new sequence of some items of another. If neither is ever changed, they share their items."""
    site = c.program.keep(c.place("excerpt"), lambda: _sequence_site(c, cls))
    source = _in_memory(c, source)
    made, size = Dyn(site.type, ""), numbers.integer(c, count)
    learn(site.length, ints(max(size.type.low, 0), max(size.type.high, 0)))
    admit(c, made, contents(c, source))
    if any(c.read(one.written) for one in (site, *sites(c, source))):
        room = c.op(f"add i64 {size.ssa}, {_SPARE_ROOM if c.read(site.moved) else 0}")
        made.ssa = c.allocate(c.op(f"add i64 {room}, {HEADER}"))
        c.describe(made.ssa, size.ssa, c.at(made.ssa, HEADER), room)
        copy(c, c.at(made.ssa, HEADER), offset(c, data(c, source), start), count)
    else:
        site.moved.set(True)
        made.ssa = c.allocate(HEADER)
        c.describe(made.ssa, size.ssa, offset(c, data(c, source), start), 0)
    return made


def struct(c: Emitter, site: Site, fields: Mapping[Any, Operand]) -> Dyn:
    """A new struct. Slots that are not given start unbound."""
    for name in fields:
        c.image.slot(site.kind, name)
    names = c.read(site.kind.slots)
    values = [fields.get(name, UNBOUND) for name in names]
    for name, value in zip(names, values, strict=True):
        learn(site.slot(name), _storable(c, value))
    words = [c.word(value) for value in values]
    address = c.allocate(max(len(names), 1))
    for index, word in enumerate(words):
        c.store(word, c.at(address, index), FIELD)
    return Dyn(site.type, address)


def field(c: Emitter, owner: Operand, name: Hashable) -> Operand:
    """A slot of a struct, which may be unbound."""
    if isinstance(owner, Const):
        fields = c.image.fields(owner.value)
        return Const(fields[name]) if name in fields else UNBOUND
    kind = kind_of(c, owner)
    if name not in c.read(kind.slots):
        return UNBOUND
    word = c.load(c.at(c.raw(owner), kind.slots.value.index(name)), FIELD)
    return c.from_word(word, contents(c, owner, name))


def may_be_unbound(c: Emitter, found: Type) -> bool:
    return c.image.kind_of(UNBOUND.value) in found.kinds


def set_field(c: Emitter, owner: Operand, name: Hashable, value: Operand) -> None:
    touch(c, owner)
    index = c.image.slot(kind_of(c, owner), name)
    for site in sites(c, owner):
        if not site.frozen:
            learn(site.slot(name), _storable(c, value))
    c.store(c.word(value), c.at(c.raw(owner), index), FIELD)


def touch(c: Emitter, value: Operand) -> None:
    """Prepare to change an object, and give up if that is not allowed."""
    found = sites(c, value)
    if all(site.frozen for site in found) or any(site.sealed for site in found):
        raise Unsupported(_READ_ONLY)
    for site in found:
        if not site.frozen and site.kind.is_compound:
            site.written.set(True)
            site.writers.add(c.unit)
    mixed, fenced = any(site.frozen for site in found), any(c.read(site.fenced) for site in found)
    if mixed or fenced:
        address = c.op(f"ptrtoint ptr {c.raw(value)} to i64")
        distance = c.op(f"sub i64 {address}, ptrtoint (ptr @arena to i64)")
        above = c.op(f"sub i64 {distance}, {8 * STATE_WORDS}")
        c.guard(c.op(f"icmp ult i64 {above}, {ARENA_BYTES - 8 * STATE_WORDS}"), _READ_ONLY)
    if fenced:
        c.guard(c.op(f"icmp uge i64 {c.op(f'lshr i64 {distance}, 3')}, {c.load('@fence', MACHINE)}"), FENCED)


def is_in_arena(c: Emitter, value: Operand) -> str:
    """Whether an object was made during play."""
    address = c.op(f"and i64 {c.word(value)}, {PAYLOAD}")
    return c.op(f"icmp ult i64 {c.op(f'sub i64 {address}, ptrtoint (ptr @arena to i64)')}, {ARENA_BYTES}")


def raise_fence(c: Emitter, *values: Operand) -> str:
    """Forbid changes to the objects made so far, among those that some values can reach. Gives the old fence."""
    for value in values:
        for site in reachable(c, c.image.type_of(value)):
            site.fenced.set(True)
    before = c.load("@fence", MACHINE)
    c.store(c.load("@top", MACHINE), "@fence", MACHINE)
    return before


def seal(c: Emitter, value: Operand) -> Operand:
    """A value that CPython would cache, so that nothing in it may be changed from here on."""
    if isinstance(value, Pack):
        return Pack(value.cls, tuple(seal(c, one) for one in value.items))
    if scoped(value):
        raise Unsupported("a cached generator or function")
    return Dyn(_sealed(c, value.type), value.ssa) if isinstance(value, Dyn) else value


def reachable(c: Emitter | None, start: Type) -> set[Site]:
    """The sites of a type, and of all that its objects hold."""
    found, waiting = set(start.sites), list(start.sites)
    while waiting:
        for fact in list(waiting.pop().slots.values()):
            waiting += (new := (c.read(fact) if c else fact.value).sites - found)
            found |= new
    return found


def kind_of(c: Emitter, value: Operand) -> Kind:
    kind = c.image.kind_of(value.value) if isinstance(value, Const) else c.image.type_of(value).kind
    if kind is None:
        raise Unsupported("a value that may be of several classes")
    return kind


def is_sequence(c: Emitter, value: Operand) -> bool:
    """Whether a value of one kind is a list or a tuple."""
    if not issubclass(class_of(value), list | tuple):
        return False
    return isinstance(value, Pack) or kind_of(c, value).layout == "sequence"


def admit(c: Emitter, sequence: Operand, found: Type) -> None:
    """Let a sequence hold items of some type."""
    for site in sites(c, sequence):
        if not site.frozen and site.kind.cls is not str:
            learn(site.slot(ITEMS), found)


def _let_grow(c: Emitter, sequence: Operand) -> None:
    for site in sites(c, sequence):
        if not site.frozen:
            learn(site.length, ints(0))
            site.moved.set(True)


def _storable(c: Emitter, value: Operand) -> Type:
    if not all(isinstance(inner, Closure) and inner.once for inner in scoped(value)):
        raise Unsupported("a generator or an inner function that is kept in a container")
    return c.image.type_of(value)


def _in_memory(c: Emitter, sequence: Operand) -> Operand:
    return Dyn(_storable(c, sequence), c.raw(sequence)) if isinstance(sequence, Pack) else sequence


def _sequence_site(c: Emitter, cls: type) -> Site:
    site = c.image.fresh_text if cls is str else c.site(c.image.kind(cls, "sequence"))
    site.slot(ITEMS)
    return site


def _sealed(c: Emitter, found: Type) -> Type:
    def twin(site: Site) -> Site:
        if site.frozen or site.sealed or not site.kind.is_compound or site.kind.cls is str:
            return site
        return c.program.keep(("sealed", site), lambda: replace(site, sealed=True))

    return Type(frozenset(map(twin, found.sites)), found.low, found.high)
