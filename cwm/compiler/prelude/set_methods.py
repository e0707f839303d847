"""The methods and operators of sets."""

from cwm.compiler.prelude.hashing import compares_in_its_own_way, hash_of
from cwm.compiler.prelude.sets import (
    FREE,
    GONE,
    SETS,
    add,
    count_as,
    discard,
    empty_set,
    entries_of,
    inherit,
    insert_member,
    is_same,
    made_of,
    members_of,
    merge,
    new_table,
    probe,
    rehash,
    unordered,
    update,
)
from cwm.compiler.prelude.small_keys import has_own_bit, is_marked
from cwm.compiler.primitives.control import each, give_up
from cwm.compiler.primitives.heap import at, size
from cwm.compiler.primitives.markers import models, outlined, split
from cwm.compiler.primitives.numbers import wrapping


@split
def intersection(members, other):
    result = empty_set(type(members))
    if not isinstance(other, SETS):
        for item in other:
            if item in members:
                add(result, item)
                if result._used >= members._used:
                    break
    elif is_same(members, other):
        merge(result, members)
    elif other._used > members._used:
        _add_where(result, members, other, True)
    else:
        _add_where(result, other, members, True)
    return result


def _add_where(result, source, test, wanted):
    inherit(result, source)
    _insert_where(result, source, test, wanted)


@outlined
def _insert_where(result, source, test, wanted):
    for entry in entries_of(source._table):
        if (entry in test) == wanted:
            insert_member(result, entry)


@split
def difference(members, other):
    sized = isinstance(other, SETS) or (isinstance(other, dict) and type(other) is dict)
    if sized and members._used >> 2 <= len(other):
        _add_where(result := empty_set(type(members)), members, other, False)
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
        rehash(members)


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


def is_within(members, other):
    if members._used > other._used:
        return False
    is_all_marked = members._bits.bit_count() + members._pairs.bit_count() == members._used
    if is_all_marked and not compares_in_its_own_way(other._table):
        return not members._bits & ~other._bits | members._pairs & ~other._pairs
    return _are_all_in(members, other)


@outlined
def _are_all_in(members, other):
    return all(entry in other for entry in entries_of(members._table))


def _operator(method):
    """An operator takes only a set, even where the method behind it takes any iterable."""
    return lambda self, other: method(self, other) if isinstance(other, SETS) else NotImplemented


def _in_place(method):
    return _operator(lambda self, other: method(self, other) or self)


@models(frozenset)
class FrozenSet:
    def __len__(self):
        return self._used

    def __iter__(self):
        return members_of(self, self._used)

    def __contains__(self, key):
        return is_marked(self, key) if has_own_bit(self, key) else probe(self._table, key) >= 0

    def __cwm_hash__(self):
        value = 0
        for entry in entries_of(self._table):
            part = hash_of(entry)
            value ^= wrapping("mul", part ^ 89869747 ^ wrapping("shl", part, 16), 3644798167)
        value ^= wrapping("mul", self._used + 1, 1927868237)
        value ^= wrapping("lshr", value, 11) ^ wrapping("lshr", value, 25)
        value = wrapping("add", wrapping("mul", value, 69069), 907133923)
        return 590923713 if value == -1 else value

    __eq__ = _operator(lambda self, other: self._used == other._used and is_within(self, other))
    __lt__ = _operator(lambda self, other: self._used < other._used and is_within(self, other))
    __le__ = _operator(is_within)
    __gt__ = _operator(lambda self, other: other < self)
    __ge__ = _operator(lambda self, other: other <= self)

    def copy(self):
        return self if isinstance(self, frozenset) else made_of(set, self)

    def union(self, *others):
        result = made_of(type(self), self)
        for other in each(others):
            if not (isinstance(other, SETS) and is_same(self, other)):
                update(result, other)
        return result

    def intersection(self, *others):
        result = self if size(others) else made_of(type(self), self)
        for other in each(others):
            result = intersection(result, other)
        return result

    def difference(self, other, /, *others):
        result = difference(self, other)
        for more in each(others):
            remove_all(result, more)
        return result

    def symmetric_difference(self, other, /):
        toggle_all(result := made_of(type(self), other), self)
        return result

    def issubset(self, other, /):
        return is_within(self, other if isinstance(other, SETS) else set(other))

    def issuperset(self, other, /):
        return all(item in self for item in unordered(other))

    def isdisjoint(self, other, /):
        return not any(item in self for item in unordered(other))

    __or__, __and__ = _operator(union), _operator(intersection)
    __sub__, __xor__ = _operator(difference), _operator(symmetric_difference)


@models(set)
class Set(FrozenSet):
    def add(self, key, /):
        add(self, key)

    def discard(self, key, /):
        discard(self, key)

    def remove(self, key, /):
        if not discard(self, key):
            raise KeyError

    def pop(self):
        if not self._used:
            raise KeyError
        table, slot = self._table, self._finger
        while True:
            slot &= size(table) - 1
            entry = at(table, slot)
            slot += 1
            if entry is not FREE and entry is not GONE:
                discard(self, entry)
                self._finger = slot
                return entry

    def clear(self):
        self._table, self._used, self._fill, self._bits, self._pairs = new_table(), 0, 0, 0, 0

    def update(self, *others):
        for other in each(others):
            update(self, other)

    def difference_update(self, *others):
        for other in each(others):
            remove_all(self, other)

    def intersection_update(self, *others):
        kept = self.intersection(*others)
        self._table = kept._table
        count_as(self, kept)

    def symmetric_difference_update(self, other, /):
        toggle_all(self, other)

    __ior__, __iand__ = _in_place(update), _in_place(intersection_update)
    __isub__, __ixor__ = _in_place(difference_update), _in_place(symmetric_difference_update)
