"""Sets. They probe, grow and merge as CPython's do, so that they are iterated in the same order."""

from collections.abc import Hashable
from typing import Any

from cwm.compiler.prelude.core import has_bit
from cwm.compiler.prelude.hashing import hash_of, same_key
from cwm.compiler.prelude.machine import (
    address,
    at,
    blit,
    each,
    expect,
    give_up,
    indices,
    is_int,
    new,
    outlined,
    put,
    put_expected,
    replaces,
    resize,
    size,
    split,
    touch,
    wrapping,
)

#: What a slot holds if it has never been used, and if its member has been removed.
FREE, GONE = object(), object()
SETS = (set, frozenset)
_NEIGHBOURS = 9


def freeze_set(members: Any, table: list[Any]) -> dict[Hashable, Any]:
    """The fields of a constant set, given its table in CPython."""
    bits = sum(1 << number for number in range(63) if number in members)
    fill = sum(entry is not FREE for entry in table)
    return {"_table": table, "_used": len(members), "_fill": fill, "_bits": bits, "_finger": 0}


def new_table():
    table = []
    touch(table)
    resize(table, 8)
    for slot in range(8):
        put(table, slot, FREE)
    return table


def _empty(cls):
    """`_bits` has a bit for each member from 0 to 62, which makes the commonest tests quick."""
    return new(cls, _table=new_table(), _used=0, _fill=0, _bits=0, _finger=0)


@split
def _bit(member):
    if isinstance(member, (int, float)) and 0 <= member < 63 and member == int(member):
        return 1 << int(member)
    return 0


@outlined
def probe(table, key):
    """The slot of a key; or else, complemented, the slot where it would go."""
    mask, perturb, spare = size(table) - 1, hash_of(key), -1
    start = perturb & mask
    while True:
        for slot in range(start, start + 1 + (_NEIGHBOURS if start + _NEIGHBOURS <= mask else 0)):
            entry = at(table, slot)
            if entry is FREE:
                return ~slot if spare < 0 else ~spare
            if entry is GONE:
                spare = slot
            elif same_key(entry, key):
                return slot
        perturb = wrapping("lshr", perturb, 5)
        start = wrapping("add", start * 5 + 1, perturb) & mask


def add(members, key):
    touch(members._table)
    expect(members._table, key)
    _insert(members, key)


def _inherit(members, other):
    """Prepare for the members of another set. Outlined code serves many sets, and would mix up their types."""
    touch(members._table)
    blit(members._table, 0, other._table, 0, 0)


@outlined
def _insert(members, key):
    if is_int(key) and has_bit(members._bits, key):
        return
    table = members._table
    slot = ~probe(table, key)
    if slot >= 0:
        members._used += 1
        members._bits |= _bit(key)
        fresh = at(table, slot) is FREE
        put_expected(table, slot, key)
        if fresh:
            members._fill += 1
            if members._fill * 5 >= (size(table) - 1) * 3:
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
        put_expected(table, ~probe(table, entry), entry)


def discard(members, key):
    slot = probe(members._table, key)
    if slot >= 0:
        members._used -= 1
        members._bits &= ~_bit(key)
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


def _merge(members, other):
    _inherit(members, other)
    _insert_all(members, other)


@outlined
def _insert_all(members, other):
    if other._used and not is_same(members, other):
        _make_room(members, other._used)
        if not members._fill and size(members._table) == size(other._table) and other._fill == other._used:
            members._used, members._fill, members._bits = other._used, other._used, other._bits
            for slot in indices(other._table):
                put_expected(members._table, slot, at(other._table, slot))
        else:
            for entry in entries_of(other._table):
                _insert(members, entry)


@split
def update(members, items):
    if isinstance(items, SETS):
        _merge(members, items)
        return
    if isinstance(items, dict) and type(items) is dict:
        _make_room(members, len(items))
    for item in items:
        add(members, item)


def made_of(cls, items):
    update(members := _empty(cls), items)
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


@split
def intersection(members, other):
    result = _empty(type(members))
    if not isinstance(other, SETS):
        for item in other:
            if item in members:
                add(result, item)
                if result._used >= members._used:
                    break
    elif is_same(members, other):
        _merge(result, members)
    elif other._used > members._used:
        _add_where(result, members, other, True)
    else:
        _add_where(result, other, members, True)
    return result


def _add_where(result, source, test, wanted):
    _inherit(result, source)
    _insert_where(result, source, test, wanted)


@outlined
def _insert_where(result, source, test, wanted):
    for entry in entries_of(source._table):
        if (entry in test) == wanted:
            _insert(result, entry)


@split
def difference(members, other):
    sized = isinstance(other, SETS) or (isinstance(other, dict) and type(other) is dict)
    if sized and members._used >> 2 <= len(other):
        _add_where(result := _empty(type(members)), members, other, False)
    else:
        remove_all(result := made_of(type(members), members), other)
    return result


@split
def remove_all(members, other):
    if isinstance(other, SETS) and is_same(members, other):
        members.clear()
        return
    for item in unordered(other):
        discard(members, item)
    if members._fill - members._used > (size(members._table) - 1) // 4:
        _resize(members, members._used * (2 if members._used > 50000 else 4))


@split
def toggle_all(members, other):
    if isinstance(other, dict):
        give_up("the symmetric difference with a dict")
    if isinstance(other, SETS) and is_same(members, other):
        members.clear()
        return
    for item in unordered(other if isinstance(other, SETS) else set(other)):
        if not discard(members, item):
            add(members, item)


def is_same(members, other):
    return address(members) == address(other)


def is_within(members, other):
    if members._used > other._used or members._bits & ~other._bits:
        return False
    return members._bits.bit_count() == members._used or _are_all_in(members, other)


@outlined
def _are_all_in(members, other):
    return all(entry in other for entry in entries_of(members._table))
