"""Sets. They probe, grow and merge as CPython's do, so that they are iterated in the same order."""

from collections.abc import Hashable
from typing import Any

from cwm.compiler.prelude.hashing import hash_of, same_key
from cwm.compiler.prelude.small_keys import has_own_bit, is_marked, number_bit, pair_bit
from cwm.compiler.primitives.control import each, give_up, turns
from cwm.compiler.primitives.heap import (
    at,
    blit,
    expect,
    indices,
    new,
    put,
    put_expected,
    resize,
    size,
    touch,
)
from cwm.compiler.primitives.markers import outlined, replaces, split
from cwm.compiler.primitives.numbers import wrapping
from cwm.compiler.primitives.raw import address
from cwm.compiler.reading.classes import is_own_method

#: What a slot holds if it has never been used, and if its member has been removed.
FREE, GONE = object(), object()
SETS = (set, frozenset)
_NEIGHBOURS = 9


def freeze_set(members: Any, table: list[Any]) -> dict[Hashable, Any]:
    """The fields of a constant set, given its table in CPython."""
    plain = {member for member in members if not is_own_method(type(member), "__eq__")}
    bits = sum(1 << number for number in range(63) if number in plain)
    pairs = sum(1 << number for number in range(63) if divmod(number, 8) in plain)
    fill = sum(entry is not FREE for entry in table)
    return {
        "_table": table,
        "_used": len(members),
        "_fill": fill,
        "_bits": bits,
        "_pairs": pairs,
        "_finger": 0,
    }


def new_table():
    table = []
    touch(table)
    resize(table, 8)
    for slot in range(8):
        put(table, slot, FREE)
    return table


def empty_set(cls):
    """`_bits` and `_pairs` have a bit for each small member, which makes the commonest tests quick."""
    return new(cls, _table=new_table(), _used=0, _fill=0, _bits=0, _pairs=0, _finger=0)


def with_slots(cls, slots):
    """The set that has just this table."""
    used = free = bits = pairs = 0
    for entry in slots:
        free, used = free + (entry is FREE), used + ((entry is not FREE) & (entry is not GONE))
        bits, pairs = bits | number_bit(entry), pairs | pair_bit(entry)
    return new(cls, _table=slots, _used=used, _fill=size(slots) - free, _bits=bits, _pairs=pairs, _finger=0)


def _slots_for(table, key):
    """The slots in which CPython looks for a key, one after another."""
    mask, perturb = size(table) - 1, hash_of(key)
    start = perturb & mask
    while True:
        for step in turns(1 + (_NEIGHBOURS if start + _NEIGHBOURS <= mask else 0)):
            yield start + step
        perturb = wrapping("lshr", perturb, 5)
        start = wrapping("add", start * 5 + 1, perturb) & mask


@outlined
def probe(table, key):
    """The slot of a key; or else, complemented, the slot where it would go."""
    spare = -1
    for slot in _slots_for(table, key):
        entry = at(table, slot)
        if entry is FREE:
            return ~slot if spare < 0 else ~spare
        if entry is GONE:
            spare = slot
        elif same_key(entry, key):
            return slot
    return give_up()


def _free_slot(table, key):
    """Where a key goes that is known to be absent, in a table from which none has been removed."""
    return next(slot for slot in _slots_for(table, key) if at(table, slot) is FREE)


def add(members, key):
    touch(members._table)
    expect(members._table, key)
    if not (has_own_bit(members, key) and is_marked(members, key)):
        insert_member(members, key)


def inherit(members, other):
    """Prepare for the members of another set. Outlined code serves many sets, and would mix up their types."""
    touch(members._table)
    blit(members._table, 0, other._table, 0, 0)


@outlined
def insert_member(members, key):
    table = members._table
    slot = ~probe(table, key)
    if slot >= 0:
        members._used += 1
        members._bits, members._pairs = members._bits | number_bit(key), members._pairs | pair_bit(key)
        fresh = at(table, slot) is FREE
        put_expected(table, slot, key)
        if fresh:
            members._fill += 1
            if members._fill * 5 >= (size(table) - 1) * 3:
                rehash(members)


def rehash(members):
    _resize(members, members._used * (2 if members._used > 50000 else 4))


@outlined
def _resize(members, least):
    members._fill, table = members._used, members._table
    touch(table)
    old = table[:]
    resize(table, 8 if least < 8 else 1 << least.bit_length())
    for slot in range(size(table)):
        put_expected(table, slot, FREE)
    for entry in entries_of(old):
        put_expected(table, _free_slot(table, entry), entry)


def discard(members, key):
    slot = probe(members._table, key)
    if slot >= 0:
        members._used -= 1
        gone = at(members._table, slot)
        members._bits, members._pairs = members._bits & ~number_bit(gone), members._pairs & ~pair_bit(gone)
        members._table[slot] = GONE
    return slot >= 0


def entries_of(table):
    for entry in table:
        if entry is not FREE and entry is not GONE:
            yield entry


def members_of(members, used):
    table = members._table
    for slot in indices(table):
        entry = at(table, slot)
        if entry is not FREE and entry is not GONE:
            if members._used != used or address(members._table) != address(table):
                give_up()
            yield entry
    if members._used != used or address(members._table) != address(table):
        give_up()


@split
def unordered(items):
    """An iterable, for a use that does not depend on its order."""
    return entries_of(items._table) if isinstance(items, SETS) else items


def _make_room(members, more):
    if (members._fill + more) * 5 >= (size(members._table) - 1) * 3:
        _resize(members, (members._used + more) * 2)


def count_as(members, other):
    """Give a set the counts and bits of another, whose table it takes."""
    members._used, members._fill = other._used, other._fill
    members._bits, members._pairs = other._bits, other._pairs


def merge(members, other):
    inherit(members, other)
    _insert_all(members, other)


@outlined
def _insert_all(members, other):
    if other._used and not is_same(members, other):
        _make_room(members, other._used)
        if not members._fill and size(members._table) == size(other._table) and other._fill == other._used:
            count_as(members, other)
            for slot in indices(other._table):
                put_expected(members._table, slot, at(other._table, slot))
        else:
            for entry in entries_of(other._table):
                insert_member(members, entry)


@split
def update(members, items):
    if isinstance(items, SETS):
        merge(members, items)
        return
    if isinstance(items, dict) and type(items) is dict:
        _make_room(members, len(items))
    for item in items:
        add(members, item)


def made_of(cls, items):
    update(members := empty_set(cls), items)
    return members


@replaces(set)
def set_(items=(), /):
    return made_of(set, items)


@replaces(frozenset)
@split
def frozenset_(items=(), /):
    return items if isinstance(items, frozenset) else made_of(frozenset, items)


def display(items):
    return made_of(set, each(items))


def is_same(members, other):
    return address(members) == address(other)
