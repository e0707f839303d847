"""The members for which a set keeps a bit: the ints from 0 to 62, and the pairs from (0, 0) to (7, 6)."""

from cwm.compiler.prelude.core import index
from cwm.compiler.prelude.hashing import compares_in_its_own_way
from cwm.compiler.primitives.arrays import number_in
from cwm.compiler.primitives.control import holds, is_constant, is_int
from cwm.compiler.primitives.heap import at, size
from cwm.compiler.primitives.markers import split
from cwm.compiler.primitives.numbers import wrapping
from cwm.compiler.reading.arrays import NUMPY_SCALARS


def _is_number(cls):
    return cls in (int, bool, float) or cls in NUMPY_SCALARS or issubclass(cls, int)


def _is_tuple(cls):
    return issubclass(cls, tuple)


def _below(value, limit):
    """The int from 0 up to a limit that a value is equal to; or else -1."""
    if is_int(value):
        return value if 0 <= value < limit else -1
    return _equal_int(value, limit) if holds(value, _is_number) else -1


@split
def _equal_int(value, limit):
    number = number_in(value)
    is_whole = isinstance(number, (int, float)) and 0 <= number < limit and number == int(number)
    return int(number) if is_whole else -1


def number_bit(member):
    return _bit(_below(member, 63))


def pair_bit(member):
    if not holds(member, _is_tuple) or not isinstance(member, tuple) or size(member) != 2:
        return 0
    row, column = _below(at(member, 0), 8), _below(at(member, 1), 8)
    return _bit(8 * row + column) if row >= 0 and column >= 0 else 0


def _bit(place):
    return 1 << place if 0 <= place < 63 else 0


def has_own_bit(members, key):
    """Whether a set's bits are sure to tell if it has a key."""
    if compares_in_its_own_way(members._table):
        return False
    if is_int(key):
        return 0 <= key < 63
    if not isinstance(key, tuple) or not is_constant(size(key)) or size(key) != 2:
        return False
    row, column = at(key, 0), at(key, 1)
    return is_int(row) and is_int(column) and ((row | column) >> 3 == 0) & (row & column != 7)


def is_marked(members, key):
    """What they tell."""
    if is_int(key):
        return _is_set(members._bits, key)
    return _is_set(members._pairs, wrapping("add", wrapping("shl", index(key[0]), 3), index(key[1])))


def _is_set(bits, place):
    return wrapping("lshr", bits, place & 63) & 1 != 0
