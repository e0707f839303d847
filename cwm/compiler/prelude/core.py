"""Numbers, and what the compiler itself calls on."""

import itertools
import math
import operator

import numpy as np

from cwm.compiler.primitives.arrays import number_in
from cwm.compiler.primitives.control import each, give_up, is_constant, is_lazy, is_loop, recall
from cwm.compiler.primitives.heap import blank, blit, put, size
from cwm.compiler.primitives.markers import models, outlined, replaces, split
from cwm.compiler.primitives.numbers import count_bits, libm, most, to_int, wrapping
from cwm.compiler.primitives.records import record
from cwm.loader.uniform import Uniform

INDEXED = (list, tuple, str, range, np.ndarray)
ListIterator = type(iter([]))
CURSORS = (ListIterator, itertools.count)
KeysView, ValuesView, ItemsView = VIEWS = type({}.keys()), type({}.values()), type({}.items())
#: Stands for an argument that was not given, or an item that was not found.
ABSENT = object()


@replaces(operator.index)
@split
def index(value):
    """An int that is used as an index or a count."""
    if isinstance(value, np.integer):
        return number_in(value)
    if not isinstance(value, int):
        give_up()
    return +value if isinstance(value, bool) else value


def plain_integer(value):
    return number_in(value) if isinstance(value, np.integer) else value


def natural(value):
    """A count that must not be negative."""
    if (count := index(value)) < 0:
        raise ValueError
    return count


def from_start(position, count):
    """An index into some items, counted from their start; or IndexError."""
    if not -count <= (position := index(position)) < count:
        raise IndexError
    return position + count if position < 0 else position


def has_bit(bits, number):
    return wrapping("and", wrapping("lshr", bits, number if 0 <= number < 63 else 63), 1) != 0


def occurs(items, wanted):
    for item in items:  # noqa: SIM110
        if item == wanted:
            return True
    return False


def concatenate(cls, pieces):
    count = 0
    for piece in each(pieces):
        count += size(piece)
    made, count = blank(cls, count), 0
    for piece in each(pieces):
        blit(made, count, piece, 0, size(piece))
        count += size(piece)
    return made


def star_arguments(first, rest):
    return first + tuple(rest) if first else tuple(rest)


def places_of(count):
    return tuple(range(count))


def place_in_table(numbers, side):
    place = 0
    for number in each(numbers):
        if not 0 <= number < side:
            return side ** size(numbers)
        place = place * side + number
    return place


def star_keywords(pairs):
    return record(each(pairs))


@split
def started(items):
    """An iterable, or its iterator where it matters that this is made now: a dict's notes the dict's size."""
    if items is None or isinstance(items, (int, float, np.generic)):
        give_up()
    is_ready = is_constant(items) or is_lazy(items) or is_loop(items) or isinstance(items, INDEXED)
    return items if is_ready else iter(items)


def exactly(items, count):
    """The items to unpack into some names."""
    made, found = blank(list, count), 0
    for item in items:
        if found >= count:
            raise ValueError
        put(made, found, item)
        found += 1
    if found < count:
        raise ValueError
    return made


def power(base, exponent):
    if not isinstance(exponent, int) or not isinstance(base, int) or exponent < 0:
        return _real_power(float(base), float(exponent))
    if is_constant(base) and base == 2:
        return 1 << exponent
    if is_constant(exponent) and exponent == 2:
        return base * base
    return _power(+base, +exponent)


def _real_power(base, exponent):
    if base == 0 and exponent < 0:
        raise ZeroDivisionError
    result = libm("pow", base, exponent)
    return result if abs(result) < math.inf else give_up()


@outlined
def _power(base, exponent):
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


@replaces(pow)
def pow_(base, exponent, /):
    return base**exponent


@replaces(divmod)
def divmod_(a, b, /):
    return a // b, a % b


@replaces(abs)
@split
def abs_(number, /):
    if type(number) is float:
        return -number if number < 0 else number + 0.0
    return most(number, -number) if isinstance(number, int) else number.__abs__()


def _truncated(number):
    return to_int(number) if isinstance(number := number_in(number), float) else index(number)


@replaces(math.floor)
@split
def floor(number, /):
    if isinstance(number, Uniform):
        return number.__floor__()
    whole = _truncated(number)
    return whole - (whole > number_in(number))


@replaces(math.ceil)
@split
def ceil(number, /):
    if isinstance(number, Uniform):
        return number.__ceil__()
    whole = _truncated(number)
    return whole + (whole < number_in(number))


@replaces(round)
@split
def round_(number, /, ndigits=None):
    if isinstance(number, Uniform):
        return number.__round__(ndigits)
    if ndigits is not None:
        return recall(round, float if isinstance(number, float) else int, None, +number, index(ndigits))
    whole = floor(number)
    rest = give_up() if isinstance(number, np.bool_) else number_in(number) - whole
    return whole + (rest > 0.5 or (rest == 0.5 and whole % 2 == 1))


@replaces(math.sqrt)
def sqrt(number, /):
    if number < 0:
        raise ValueError
    return libm("sqrt", float(number))


@models(int)
class Int:
    def bit_count(self):
        return count_bits("ctpop", abs(self))

    def bit_length(self):
        return 64 - count_bits("ctlz", abs(self))


@models(object)
class Object:
    def __init__(self):
        pass
