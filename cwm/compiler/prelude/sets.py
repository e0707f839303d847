"""Sets. They probe, grow and merge as CPython's do, so that they are iterated in the same order.

That cannot be had for text, whose hashes differ from run to run. Such sets give up where their order shows.
"""

from collections.abc import Callable, Hashable
from typing import Any

from cwm.compiler.prelude.core import has_bit, hash_of, is_text
from cwm.compiler.prelude.machine import (
    address, at, blit, each, expect, give_up, put_expected, resize, holds, indices, is_int, models, new, outlined, put, replaces, size, split, touch, wrapping,
)  # fmt: skip

#: What a slot holds if it has never been used, and if its member has been removed.
FREE, GONE = object(), object()
_SETS = (set, frozenset)
_NEIGHBOURS = 9


def freeze_set(members: Any, hash_key: Callable[[Any], int], table: list[Any]) -> dict[Hashable, Any]:
    """The fields of a constant set, given its table in CPython."""
    if any(hash_key(member) != hash(member) for member in members):
        table = [FREE] * len(table)
        for member in members:
            perturb = hash_key(member) % 2**64
            start, mask = perturb & len(table) - 1, len(table) - 1
            while FREE not in (run := table[start : start + 1 + _NEIGHBOURS * (start + _NEIGHBOURS <= mask)]):
                perturb >>= 5
                start = (start * 5 + 1 + perturb) & mask
            table[start + run.index(FREE)] = member
    bits = sum(1 << number for number in range(63) if number in members)
    fill = sum(entry is not FREE for entry in table)
    return {"_table": table, "_used": len(members), "_fill": fill, "_bits": bits, "_finger": 0}


def _new_table():
    table = []
    touch(table)
    resize(table, 8)
    for slot in range(8):
        put(table, slot, FREE)
    return table


def _empty(cls):
    """`_bits` has a bit for each member from 0 to 62, which makes the commonest tests quick."""
    return new(cls, _table=_new_table(), _used=0, _fill=0, _bits=0, _finger=0)


@split
def _bit(member):
    if isinstance(member, (int, float)) and 0 <= member < 63 and member == int(member):
        return 1 << int(member)
    return 0


@outlined
def _probe(table, key):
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
            elif entry == key:
                return slot
        perturb = wrapping("lshr", perturb, 5)
        start = wrapping("add", start * 5 + 1, perturb) & mask


def _add(members, key):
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
    slot = ~_probe(table, key)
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
    for entry in _entries(old):
        put_expected(table, ~_probe(table, entry), entry)


def _discard(members, key):
    slot = _probe(members._table, key)
    if slot >= 0:
        members._used -= 1
        members._bits &= ~_bit(key)
        members._table[slot] = GONE
    return slot >= 0


def _entries(table):
    for entry in table:
        if entry is not FREE and entry is not GONE:
            yield entry


def _check_order(members):
    if holds(members._table, is_text) and members._used > 1:
        give_up("the order of a set of strings or enums")


def _members(members, used):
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
    return _entries(items._table) if isinstance(items, _SETS) else items


def _make_room(members, more):
    if (members._fill + more) * 5 >= (size(members._table) - 1) * 3:
        _resize(members, (members._used + more) * 2)


def _merge(members, other):
    _inherit(members, other)
    _insert_all(members, other)


@outlined
def _insert_all(members, other):
    if other._used and not _is_same(members, other):
        _make_room(members, other._used)
        if not members._fill and size(members._table) == size(other._table) and other._fill == other._used:
            members._used, members._fill, members._bits = other._used, other._used, other._bits
            for slot in indices(other._table):
                put_expected(members._table, slot, at(other._table, slot))
        else:
            for entry in _entries(other._table):
                _insert(members, entry)


@split
def _update(members, items):
    if isinstance(items, _SETS):
        _merge(members, items)
        return
    if isinstance(items, dict) and type(items) is dict:
        _make_room(members, len(items))
    for item in items:
        _add(members, item)


def _made(cls, items):
    _update(members := _empty(cls), items)
    return members


@replaces(set)
def set_(items=(), /):
    return _made(set, items)


@replaces(frozenset)
@split
def frozenset_(items=(), /):
    return items if isinstance(items, frozenset) else _made(frozenset, items)


def display(items):
    return _made(set, each(items))


@split
def _intersection(members, other):
    result = _empty(type(members))
    if not isinstance(other, _SETS):
        for item in other:
            if item in members:
                _add(result, item)
                if result._used >= members._used:
                    break
    elif _is_same(members, other):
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
    for entry in _entries(source._table):
        if (entry in test) == wanted:
            _insert(result, entry)


@split
def _difference(members, other):
    sized = isinstance(other, _SETS) or (isinstance(other, dict) and type(other) is dict)
    if sized and members._used >> 2 <= len(other):
        _add_where(result := _empty(type(members)), members, other, False)
    else:
        _remove_all(result := _made(type(members), members), other)
    return result


@split
def _remove_all(members, other):
    if isinstance(other, _SETS) and _is_same(members, other):
        Set.clear(members)
        return
    for item in unordered(other):
        _discard(members, item)
    if members._fill - members._used > (size(members._table) - 1) // 4:
        _resize(members, members._used * (2 if members._used > 50000 else 4))


@split
def _toggle_all(members, other):
    if isinstance(other, dict):
        give_up("the symmetric difference with a dict")
    if isinstance(other, _SETS) and _is_same(members, other):
        Set.clear(members)
        return
    for item in unordered(other if isinstance(other, _SETS) else set(other)):
        if not _discard(members, item):
            _add(members, item)


def _is_same(members, other):
    return address(members) == address(other)


def _is_within(members, other):
    if members._used > other._used or members._bits & ~other._bits:
        return False
    return members._bits.bit_count() == members._used or _are_all_in(members, other)


@outlined
def _are_all_in(members, other):
    return all(entry in other for entry in _entries(members._table))


@models(frozenset)
class FrozenSet:
    def __len__(self):
        return self._used

    def __iter__(self):
        _check_order(self)
        return _members(self, self._used)

    def __contains__(self, key):
        if is_int(key) and 0 <= key < 63:
            return has_bit(self._bits, key)
        return _probe(self._table, key) >= 0

    def __cwm_hash__(self):
        value = 0
        for entry in _entries(self._table):
            part = hash_of(entry)
            value ^= wrapping("mul", part ^ 89869747 ^ wrapping("shl", part, 16), 3644798167)
        value ^= wrapping("mul", self._used + 1, 1927868237)
        value ^= wrapping("lshr", value, 11) ^ wrapping("lshr", value, 25)
        value = wrapping("add", wrapping("mul", value, 69069), 907133923)
        return 590923713 if value == -1 else value

    def __eq__(self, other):
        return (
            self._used == other._used and _is_within(self, other)
            if isinstance(other, _SETS)
            else NotImplemented
        )

    def __le__(self, other):
        return _is_within(self, other) if isinstance(other, _SETS) else NotImplemented

    def __lt__(self, other):
        return (
            self._used < other._used and _is_within(self, other)
            if isinstance(other, _SETS)
            else NotImplemented
        )

    def __ge__(self, other):
        return other <= self if isinstance(other, _SETS) else NotImplemented

    def __gt__(self, other):
        return other < self if isinstance(other, _SETS) else NotImplemented

    def __or__(self, other):
        return self.union(other) if isinstance(other, _SETS) else NotImplemented

    def __and__(self, other):
        return _intersection(self, other) if isinstance(other, _SETS) else NotImplemented

    def __sub__(self, other):
        return _difference(self, other) if isinstance(other, _SETS) else NotImplemented

    def __xor__(self, other):
        return self.symmetric_difference(other) if isinstance(other, _SETS) else NotImplemented

    def copy(self):
        return self if isinstance(self, frozenset) else _made(set, self)

    def union(self, *others):
        result = _made(type(self), self)
        for other in each(others):
            if not (isinstance(other, _SETS) and _is_same(self, other)):
                _update(result, other)
        return result

    def intersection(self, *others):
        result = self if size(others) else _made(type(self), self)
        for other in each(others):
            result = _intersection(result, other)
        return result

    def difference(self, other, /, *others):
        result = _difference(self, other)
        for more in each(others):
            _remove_all(result, more)
        return result

    def symmetric_difference(self, other, /):
        _toggle_all(result := _made(type(self), other), self)
        return result

    def issubset(self, other, /):
        return _is_within(self, other if isinstance(other, _SETS) else set(other))

    def issuperset(self, other, /):
        return all(item in self for item in unordered(other))

    def isdisjoint(self, other, /):
        return not any(item in self for item in unordered(other))


@models(set)
class Set(FrozenSet):
    def add(self, key, /):
        _add(self, key)

    def discard(self, key, /):
        _discard(self, key)

    def remove(self, key, /):
        if not _discard(self, key):
            raise KeyError

    def pop(self):
        if not self._used:
            raise KeyError
        _check_order(self)
        table, slot = self._table, self._finger
        while True:
            slot &= size(table) - 1
            entry = at(table, slot)
            slot += 1
            if entry is not FREE and entry is not GONE:
                _discard(self, entry)
                self._finger = slot
                return entry

    def clear(self):
        self._table, self._used, self._fill, self._bits = _new_table(), 0, 0, 0

    def update(self, *others):
        for other in each(others):
            _update(self, other)

    def difference_update(self, *others):
        for other in each(others):
            _remove_all(self, other)

    def intersection_update(self, *others):
        kept = self.intersection(*others)
        self._table, self._used, self._fill, self._bits = kept._table, kept._used, kept._fill, kept._bits

    def symmetric_difference_update(self, other, /):
        _toggle_all(self, other)

    def __ior__(self, other):
        return (self.update(other) or self) if isinstance(other, _SETS) else NotImplemented

    def __iand__(self, other):
        return (self.intersection_update(other) or self) if isinstance(other, _SETS) else NotImplemented

    def __isub__(self, other):
        return (self.difference_update(other) or self) if isinstance(other, _SETS) else NotImplemented

    def __ixor__(self, other):
        return (
            (self.symmetric_difference_update(other) or self) if isinstance(other, _SETS) else NotImplemented
        )
