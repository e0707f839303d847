"""Lists and tuples."""

from cwm.compiler.prelude.core import INDEXED, concatenate, index, occurs
from cwm.compiler.prelude.hashing import hash_of, rotated
from cwm.compiler.primitives.control import each, give_up, holds, holds_other_than, is_constant
from cwm.compiler.primitives.heap import (
    at,
    blank,
    blit,
    excerpt,
    indices,
    push,
    put,
    resize,
    size,
    touch,
    wrap,
)
from cwm.compiler.primitives.markers import models, replaces, split
from cwm.compiler.primitives.numbers import least, most, wrapping
from cwm.compiler.primitives.raw import items_of, sort_words
from cwm.compiler.reading.classes import is_own_method

_PRIME_1, _PRIME_2, _PRIME_5 = 11400714785074694791 - 2**64, 14029467366897019727 - 2**64, 2870177450012600261


def _clamp(position, count, low, high):
    position = index(position)
    return most(position + count, low) if position < 0 else least(position, high)


def window(start, stop, count):
    """The bounds of a forward slice."""
    start = 0 if start is None else _clamp(start, count, 0, count)
    return start, count if stop is None else _clamp(stop, count, 0, count)


def ends(cut, count):
    """What `slice.indices` gives."""
    start, stop, step = at(cut, 0), at(cut, 1), at(cut, 2)
    step = 1 if step is None else index(step)
    if step == 0:
        raise ValueError
    if step > 0:
        start, stop = window(start, stop, count)
    else:
        start = count - 1 if start is None else _clamp(start, count, -1, count - 1)
        stop = -1 if stop is None else _clamp(stop, count, -1, count - 1)
    return start, stop, step


def bounds(cut, count):
    """The start, step and length of a slice."""
    start, stop, step = ends(cut, count)
    return start, step, len(wrap(range, start, stop, step))


def sliced(cls, items, cut):
    if not isinstance(cut, slice):
        give_up()
    start, step, count = bounds(cut, size(items))
    if is_constant(step) and step == 1:
        return excerpt(cls, items, start, count)
    made = blank(cls, count)
    for i in range(count):
        put(made, i, at(items, start + i * step))
    return made


def equal(a, b):
    if size(a) != size(b):
        return False
    for i in indices(a if is_constant(size(a)) else b):  # noqa: SIM110
        if not at(a, i) == at(b, i):  # noqa: SIM201
            return False
    return True


def before(a, b, or_equal):
    for i in range(least(size(a), size(b))):
        x, y = at(a, i), at(b, i)
        if not x == y:  # noqa: SIM201
            return x <= y if or_equal else x < y
    return size(a) <= size(b) if or_equal else size(a) < size(b)


class Ordered:
    """What strings, lists and tuples share. `__cwm_class__` is the one of those that a model stands for."""

    def __len__(self):
        return size(self)

    def __eq__(self, other):
        return equal(self, other) if isinstance(other, self.__cwm_class__) else NotImplemented

    def __lt__(self, other):
        return before(self, other, False) if isinstance(other, self.__cwm_class__) else NotImplemented

    def __le__(self, other):
        return before(self, other, True) if isinstance(other, self.__cwm_class__) else NotImplemented

    def __gt__(self, other):
        return before(other, self, False) if isinstance(other, self.__cwm_class__) else NotImplemented

    def __ge__(self, other):
        return before(other, self, True) if isinstance(other, self.__cwm_class__) else NotImplemented

    def __mul__(self, times):
        if not isinstance(times, int):
            return NotImplemented
        times, count = most(index(times), 0), size(self)
        made = blank(self.__cwm_class__, count * times)
        for i in range(times):
            if is_constant(count) and count == 1:
                put(made, i, at(self, 0))
            else:
                blit(made, i * count, self, 0, count)
        return made

    __rmul__ = __mul__


class Sequence(Ordered):
    def __getitem__(self, cut):
        return self[cut] if isinstance(cut, int) else sliced(self.__cwm_class__, self, cut)

    def __add__(self, other):
        cls = self.__cwm_class__
        return concatenate(cls, (self, other)) if isinstance(other, cls) else NotImplemented

    def __contains__(self, wanted):
        short = is_constant(size(self)) and size(self) <= 128
        if short and isinstance(wanted, int) and not holds_other_than(self, int):
            found = False  # no early exit, so that it can be done a vector at a time
            for item in self:
                found |= item == wanted
            return found
        return occurs(self, wanted)

    def count(self, wanted, /):
        found = 0
        for item in self:
            found = wrapping("add", found, bool(item == wanted))
        return found & 0xFFFFFFFF

    def index(self, wanted, start=0, stop=2**62, /):
        start, stop = window(index(start), index(stop), size(self))
        for i in range(start, stop):
            if at(self, i) == wanted:
                return i
        raise ValueError


@models(tuple)
class Tuple(Sequence):
    __cwm_class__ = tuple

    def __cwm_hash__(self):
        value = _PRIME_5
        for item in each(self):
            value = wrapping("add", value, wrapping("mul", hash_of(item), _PRIME_2))
            value = wrapping("mul", rotated(value, 31), _PRIME_1)
        value = wrapping("add", value, size(self) ^ _PRIME_5 ^ 3527539)
        return 1546275796 if value == -1 else value


@models(list)
class List(Sequence):
    __cwm_class__ = list

    def __setitem__(self, cut, items):
        if not isinstance(cut, slice):
            self[index(cut)] = items
            return
        start, step, count = bounds(cut, length := size(self))
        runs_code, items = not isinstance(items, INDEXED), list(items)
        if runs_code and size(self) != length:
            give_up("a list that changes while its slice is assigned")
        touch(self)
        if step != 1:
            if size(items) != count:
                raise ValueError
            for i in range(count):
                put(self, start + i * step, at(items, i))
            return
        if size(items) != count:
            _splice(self, start + count, size(items) - count)
        blit(self, start, items, 0, size(items))

    def __delitem__(self, cut):
        if not isinstance(cut, slice):
            self.pop(cut)
            return
        start, step, count = bounds(cut, size(self))
        if step != 1:
            give_up("del with a step")
        touch(self)
        _splice(self, start + count, -count)

    def __iadd__(self, items):
        self.extend(items)
        return self

    def __imul__(self, times):
        self[:] = self * times
        return self

    def append(self, item, /):
        touch(self)
        push(self, item)

    @split
    def extend(self, items, /):
        touch(self)
        if isinstance(items, (list, tuple)):
            count, more = size(self), size(items)
            resize(self, count + more)
            blit(self, count, items, 0, more)
        else:
            for item in items:
                push(self, item)

    def insert(self, position, item, /):
        position = _clamp(position, size(self), 0, size(self))
        touch(self)
        _splice(self, position, 1)
        put(self, position, item)

    def pop(self, position=-1, /):
        item = self[position := index(position)]
        touch(self)
        if is_constant(position) and position == -1:
            resize(self, size(self) - 1)
        else:
            _splice(self, position + 1 + (size(self) if position < 0 else 0), -1)
        return item

    def remove(self, item, /):
        self.pop(self.index(item))

    def clear(self):
        touch(self)
        resize(self, 0)

    def copy(self):
        return excerpt(list, self, 0, size(self))

    def reverse(self):
        touch(self)
        reverse_from(self, 0)

    def sort(self, *, key=None, reverse=False):
        touch(self)
        if key is None or is_constant(key):
            try:
                return sort(self, key, reverse)
            except Exception:  # CPython would leave another order behind
                give_up()
        items = self[:]
        touch(items)
        resize(self, 0)  # a closure could see that the list is empty while it is sorted
        try:
            sort(items, key, reverse)
        except Exception:
            give_up()
        return give_up() if size(self) else self.extend(items)


def _splice(items, start, shift):
    """Move the items from `start` on by some places, and with them the end of the list."""
    count = size(items)
    resize(items, count + shift)
    blit(items, start + shift, items, start, count - start)


def reverse_from(items, start):
    """Reverse the end of a new or touched list."""
    last = size(items) - 1
    for i in range((size(items) - start) // 2):
        item = at(items, start + i)
        put(items, start + i, at(items, last - i))
        put(items, last - i, item)


def _is_partly_ordered(cls):
    return cls in (set, frozenset)


def sort(items, key, reverse):
    """A stable sort, of a new or touched list."""
    keys = items
    if key is not None:
        keys = [key(item) for item in items]
        if size(keys) != size(items):
            give_up()
    if holds(keys, _is_partly_ordered):
        give_up("a sort of sets")
    descending = index(reverse) != 0
    if key is None and not holds_other_than(items, int):
        sort_words(items_of(items), size(items))
        if descending:
            reverse_from(items, 0)
        return
    for i in range(1, size(items)):
        moving, item, to = at(keys, i), at(items, i), i
        while to > 0 and (at(keys, to - 1) < moving if descending else moving < at(keys, to - 1)):
            put(items, to, at(items, to - 1))
            if key is not None:
                put(keys, to, at(keys, to - 1))
            to -= 1
        put(items, to, item)
        if key is not None:
            put(keys, to, moving)
    if holds(keys, _has_own_order):
        _check_order(keys[::-1] if descending else keys)


def _has_own_order(cls):
    return is_own_method(cls, "__lt__") or is_own_method(cls, "__gt__")


def _check_order(keys):
    """Only for a consistent order do all ways of sorting agree."""
    for i in indices(keys):
        rises = False
        for j in range(i + 1, size(keys)):
            rises = rises or bool(at(keys, j - 1) < at(keys, j))
            if at(keys, j) < at(keys, i) or bool(at(keys, i) < at(keys, j)) != rises:
                give_up("a sort by an order that is not consistent")


@split
def collect(cls, items):
    if isinstance(items, (list, tuple)):
        return excerpt(cls, items, 0, size(items))
    if isinstance(items, range):
        made = blank(cls, len(items))
        for i in range(size(made)):
            put(made, i, items.start + i * items.step)
        return made
    made = [item for item in items]  # noqa: C416
    return made if cls is list else excerpt(cls, made, 0, size(made))


@replaces(list)
def list_(items=(), /):
    return collect(list, items)


@replaces(tuple)
@split
def tuple_(items=(), /):
    return items if isinstance(items, tuple) and type(items) is tuple else collect(tuple, items)
