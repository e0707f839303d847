"""The methods of sets."""

from cwm.compiler.prelude.core import has_bit
from cwm.compiler.prelude.hashing import hash_of
from cwm.compiler.prelude.machine import at, each, is_int, models, size, wrapping
from cwm.compiler.prelude.sets import (
    FREE,
    GONE,
    SETS,
    add,
    difference,
    discard,
    entries_of,
    intersection,
    is_same,
    is_within,
    made_of,
    members_of,
    new_table,
    probe,
    remove_all,
    toggle_all,
    unordered,
    update,
)


@models(frozenset)
class FrozenSet:
    def __len__(self):
        return self._used

    def __iter__(self):
        return members_of(self, self._used)

    def __contains__(self, key):
        if is_int(key) and 0 <= key < 63:
            return has_bit(self._bits, key)
        return probe(self._table, key) >= 0

    def __cwm_hash__(self):
        value = 0
        for entry in entries_of(self._table):
            part = hash_of(entry)
            value ^= wrapping("mul", part ^ 89869747 ^ wrapping("shl", part, 16), 3644798167)
        value ^= wrapping("mul", self._used + 1, 1927868237)
        value ^= wrapping("lshr", value, 11) ^ wrapping("lshr", value, 25)
        value = wrapping("add", wrapping("mul", value, 69069), 907133923)
        return 590923713 if value == -1 else value

    def __eq__(self, other):
        return (
            self._used == other._used and is_within(self, other)
            if isinstance(other, SETS)
            else NotImplemented
        )

    def __le__(self, other):
        return is_within(self, other) if isinstance(other, SETS) else NotImplemented

    def __lt__(self, other):
        return (
            self._used < other._used and is_within(self, other) if isinstance(other, SETS) else NotImplemented
        )

    def __ge__(self, other):
        return other <= self if isinstance(other, SETS) else NotImplemented

    def __gt__(self, other):
        return other < self if isinstance(other, SETS) else NotImplemented

    def __or__(self, other):
        return self.union(other) if isinstance(other, SETS) else NotImplemented

    def __and__(self, other):
        return intersection(self, other) if isinstance(other, SETS) else NotImplemented

    def __sub__(self, other):
        return difference(self, other) if isinstance(other, SETS) else NotImplemented

    def __xor__(self, other):
        return self.symmetric_difference(other) if isinstance(other, SETS) else NotImplemented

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
        self._table, self._used, self._fill, self._bits = new_table(), 0, 0, 0

    def update(self, *others):
        for other in each(others):
            update(self, other)

    def difference_update(self, *others):
        for other in each(others):
            remove_all(self, other)

    def intersection_update(self, *others):
        kept = self.intersection(*others)
        self._table, self._used, self._fill, self._bits = kept._table, kept._used, kept._fill, kept._bits

    def symmetric_difference_update(self, other, /):
        toggle_all(self, other)

    def __ior__(self, other):
        return (self.update(other) or self) if isinstance(other, SETS) else NotImplemented

    def __iand__(self, other):
        return (self.intersection_update(other) or self) if isinstance(other, SETS) else NotImplemented

    def __isub__(self, other):
        return (self.difference_update(other) or self) if isinstance(other, SETS) else NotImplemented

    def __ixor__(self, other):
        return (
            (self.symmetric_difference_update(other) or self) if isinstance(other, SETS) else NotImplemented
        )
