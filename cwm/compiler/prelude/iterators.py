"""The builtins that take or give iterators, and itertools.

Most are generators, which start later than their originals do. So each checks its arguments first.
"""

import functools
import itertools
import math
import sys
from enum import EnumMeta

from cwm.compiler.prelude.core import check_iterable, index
from cwm.compiler.prelude.machine import (
    at, blank, each, give_up, indices, is_constant, is_int, is_lazy, least, models, most, new, outlined, put, replaces, size, split, touch,
)  # fmt: skip
from cwm.compiler.prelude.sequences import sort
from cwm.compiler.prelude.sets import unordered

NOTHING, _END = object(), object()
_COMPENSATED_SUM = sys.version_info >= (3, 12)
_INDEXED = (list, tuple, str, range)
_ListIterator = type(iter([]))


@replaces(all)
def all_(items, /):
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


@replaces(any)
def any_(items, /):
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


@replaces(sum)
def sum_(items, /, start=0):
    if isinstance(start, str):
        give_up()
    for item in items:
        total = start + item
        if _COMPENSATED_SUM and isinstance(total, float) and (total - item != start or total - start != item):
            give_up("a sum of floats that is rounded")
        start = total
    return start


@replaces(math.prod)
def prod(items, /, *, start=1):
    for item in items:
        start = start * item
    return start


def _best(first, rest, key, default, largest):
    if size(rest) and default is not NOTHING:
        give_up()
    if size(rest) == 1 and key is None:
        second = at(rest, 0)
        if is_int(first) and is_int(second):
            return most(first, second) if largest else least(first, second)
    best = best_rank = NOTHING
    for item in each((first, *rest)) if size(rest) else first:
        rank = item if key is None else key(item)
        if best_rank is NOTHING or (rank > best_rank if largest else rank < best_rank):
            best, best_rank = item, rank
    if best is not NOTHING:
        return best
    if default is NOTHING:
        raise ValueError
    return default


@replaces(max)
def max_(first, /, *rest, key=None, default=NOTHING):
    return _best(first, rest, key, default, True)


@replaces(min)
def min_(first, /, *rest, key=None, default=NOTHING):
    return _best(first, rest, key, default, False)


@replaces(sorted)
def sorted_(items, /, *, key=None, reverse=False):
    made = list(unordered(items) if key is None else items)
    touch(made)
    sort(made, key, reverse)
    return made


@replaces(functools.reduce)
def reduce(function, items, value=NOTHING, /):
    for item in items:
        value = item if value is NOTHING else function(value, item)
    if value is NOTHING:
        give_up()
    return value


@models(_ListIterator)
class Cursor:
    """An iterator over a sequence, which unlike a generator can be taken up again."""

    def __iter__(self):
        while (item := next(self, _END)) is not _END:
            yield item


@replaces(iter)
@split
def iter_(items, /):
    if isinstance(items, _INDEXED):
        return new(_ListIterator, _items=items, _next=0)
    return items if is_lazy(items) or isinstance(items, _ListIterator) else _items(items.__iter__())


def _items(items):
    yield from items


@replaces(next)
@split
def next_(items, default=NOTHING, /):
    if isinstance(items, _ListIterator):
        if 0 <= items._next < len(items._items):
            items._next += 1
            return items._items[items._next - 1]
        items._next = -1
    elif not is_lazy(items):
        give_up()
    else:
        for item in items:
            return item
    if default is NOTHING:
        raise StopIteration
    return default


@replaces(enumerate)
def enumerate_(iterable, start=0):
    check_iterable(iterable)
    return _enumerate(iterable, index(start))


def _enumerate(items, count):
    if isinstance(items, (list, tuple)):
        for i in indices(items):
            yield count + i, at(items, i)
    else:
        for item in items:
            yield count, item
            count += 1


@replaces(reversed)
@split
def reversed_(items, /):
    if isinstance(items, range):
        return _items(
            range(items.start + (len(items) - 1) * items.step, items.start - items.step, -items.step)
        )
    if is_constant(items) and isinstance(items, (dict, EnumMeta)):
        return reversed(tuple(items))
    return _backwards(items, len(items)) if isinstance(items, _INDEXED) else give_up("this use of reversed")


def _backwards(items, count):
    for i in range(count - 1, -1, -1):
        if i >= len(items):
            return
        yield items[i]


@replaces(zip)
def zip_(*sources, strict=False):
    if not is_constant(size(sources)):
        return _transpose(sources, strict)
    settled = ()
    for source in each(sources):
        check_iterable(source)
        settled += (tuple(source) if is_constant(source) and not isinstance(source, _INDEXED) else source,)
    return _zip(settled, strict)


def _zip(sources, strict):
    """One source drives the loop: the one that is not a sequence, if there is one. The others are indexed."""
    leader = -1
    for k in each(_places(size(sources))):
        if not isinstance(at(sources, k), _INDEXED):
            if leader >= 0:
                give_up("a zip of several iterators")
            leader = k
    if not size(sources):
        return
    if leader < 0:
        first = at(sources, 0)
        for i in indices(first) if isinstance(first, list) else range(len(first)):
            if _is_spent(sources, i, size(sources), leader, strict):
                return
            yield _row(sources, i, leader, None)
        i = len(first)
    else:
        i = 0
        if _is_spent(sources, i, leader, leader, strict):
            return
        for item in at(sources, leader):
            if _is_spent(sources, i, size(sources), leader, strict):
                return
            yield _row(sources, i, leader, item)
            i += 1
            if not strict and _is_spent(sources, i, leader, leader, strict):
                return
    for k in each(_places(size(sources))):
        if strict and k != leader and len(at(sources, k)) != i:
            give_up()


def _places(count):
    return tuple(range(count))


def _is_spent(sources, i, count, leader, strict):
    for k in each(_places(count)):
        if k != leader and i >= len(at(sources, k)):
            return give_up() if strict else True
    return False


def _row(sources, i, leader, item):
    row = ()
    for k in each(_places(size(sources))):
        row += (item if k == leader else at(sources, k)[i],)
    return row


def _transpose(rows, strict):
    i = 0
    while rows:
        for row in rows:
            if not isinstance(row, _INDEXED) or (strict and len(row) != len(at(rows, 0))):
                give_up("a zip of several iterators")
            if i >= len(row):
                return
        yield tuple([row[i] for row in rows])
        i += 1


@replaces(itertools.zip_longest)
def zip_longest(first, second, /, *, fillvalue=None):
    if not isinstance(first, _INDEXED) or not isinstance(second, _INDEXED):
        give_up("a zip of several iterators")
    lengths = len(first), len(second)
    for i in range(max(lengths)):
        yield first[i] if i < len(first) else fillvalue, second[i] if i < len(second) else fillvalue
        if (len(first), len(second)) != lengths:
            give_up("a zip of lists that change")


@replaces(map)
def map_(function, items, /, *more):
    if size(more):
        return (function(*row) for row in zip(items, *more))  # noqa: B905
    return (function(item) for item in items)


@replaces(filter)
def filter_(test, items, /):
    return (item for item in items if (item if test is None else test(item)))


@replaces(itertools.filterfalse)
def filterfalse(test, items, /):
    return (item for item in items if not (item if test is None else test(item)))


@replaces(itertools.starmap)
def starmap(function, rows, /):
    return (function(*row) for row in rows)


@replaces(itertools.compress)
def compress(data, selectors):
    return (item for item, wanted in zip(data, selectors, strict=False) if wanted)


@replaces(itertools.chain)
def chain(*sources):
    for source in each(sources):
        yield from source


@replaces(itertools.chain.from_iterable)
def flatten(sources, /):
    return (item for source in sources for item in source)


@replaces(itertools.count)
def count(start=0, step=1):
    while True:
        yield start
        start += step


@replaces(itertools.repeat)
def repeat(item, times=None):
    return (item for _ in (count() if times is None else range(times)))


@replaces(itertools.cycle)
def cycle(items, /):
    if not isinstance(items, _INDEXED):
        give_up("a cycle of an iterator")
    saved = list(items)
    while saved:
        for i in indices(saved):
            if len(items) != len(saved) or items[i] != saved[i]:
                give_up("a cycle of a list that changes")
            yield saved[i]


@replaces(itertools.takewhile)
def takewhile(test, items, /):
    for item in items:
        if not test(item):
            return
        yield item


@replaces(itertools.dropwhile)
def dropwhile(test, items, /):
    dropping = True
    for item in items:
        dropping = dropping and bool(test(item))
        if not dropping:
            yield item


@replaces(itertools.islice)
def islice(items, first, /, *rest):
    start, stop = (first or 0, at(rest, 0)) if size(rest) else (0, first)
    step = at(rest, 1) if size(rest) > 1 else 1
    if index(start) < 0 or index(step) <= 0 or (stop is not None and index(stop) < start) or size(rest) > 2:
        give_up("these bounds of islice")
    return _islice(items, start, stop, step)


def _islice(items, start, stop, step):
    if stop != 0:
        for i, item in enumerate(items):
            if i >= start and (i - start) % step == 0:
                yield item
            if i + 1 == stop:
                return


@replaces(itertools.accumulate)
def accumulate(iterable, func=None, *, initial=None):
    total = NOTHING
    if initial is not None:
        total = initial
        yield initial
    for item in iterable:
        latest = item if total is NOTHING else total + item if func is None else func(total, item)
        total = latest
        yield latest


@replaces(itertools.pairwise)
def pairwise(items, /):
    last = NOTHING
    for item in items:
        if last is not NOTHING:
            yield last, item
        last = item


@replaces(itertools.groupby)
def groupby(iterable, key=None):
    """It reads ahead, so it takes only sequences, and a group must be used before the next is asked for."""
    if not isinstance(iterable, _INDEXED):
        give_up("a groupby of an iterator")
    items = list(iterable)
    keys = items if key is None else [key(item) for item in items]
    start = 0
    for end in range(1, len(items) + 1):
        if end == len(items) or keys[end] != keys[start]:
            group = iter(items[start:end])
            yield keys[start], group
            group._next, start = -1, end
            if list(iterable) != items:
                give_up("a groupby of a list that changes")


@replaces(itertools.product)
def product(*sources, repeat=1):
    if is_constant(size(sources)) and is_constant(repeat) and 0 <= size(sources) * repeat <= 4:
        pools = ()
        for source in each(sources):
            pools += (source if isinstance(source, range) else tuple(source),)
        rounds = ()
        for _ in each(_places(repeat)):
            rounds += pools
        return _nested(rounds, ())
    if index(repeat) < 0:
        raise ValueError
    return _odometer([tuple(source) for source in sources] * repeat)


def _nested(pools, prefix):
    if size(prefix) == size(pools):
        yield prefix
    else:
        for item in at(pools, size(prefix)):
            yield from _nested(pools, prefix + (item,))  # noqa: RUF005


def _odometer(pools):
    places = [0] * len(pools)
    while all(pools):
        yield tuple([pools[k][places[k]] for k in range(len(pools))])
        k = len(pools) - 1
        while k >= 0 and places[k] == len(pools[k]) - 1:
            places[k] = 0
            k -= 1
        if k < 0:
            return
        places[k] += 1


def _picked(pool, places, count):
    made = blank(tuple, count)
    for k in range(count):
        put(made, k, pool[places[k]])
    return made


@replaces(itertools.combinations)
def combinations(iterable, r):
    pool = tuple(iterable)
    if index(r) < 0:
        raise ValueError
    return _combinations(pool, index(r), 1)


@replaces(itertools.combinations_with_replacement)
def combinations_with_replacement(iterable, r):
    pool = tuple(iterable)
    if index(r) < 0:
        raise ValueError
    return _combinations(pool, index(r), 0)


def _combinations(pool, count, gap):
    places = [k * gap for k in range(count)]
    while not places or places[-1] < len(pool):
        yield _picked(pool, places, count)
        k = count - 1
        while k >= 0 and places[k] == len(pool) - 1 - (count - 1 - k) * gap:
            k -= 1
        if k < 0:
            return
        places[k] += 1
        for later in range(k + 1, count):
            places[later] = places[later - 1] + gap


@replaces(itertools.permutations)
def permutations(iterable, r=None):
    pool = tuple(iterable)
    count = len(pool) if r is None else index(r)
    if count < 0:
        raise ValueError
    return _permutations(pool, count)


def _permutations(pool, count):
    """The first `count` places step through lexicographic order; the others are kept ascending."""
    places = list(range(len(pool)))
    while count <= len(pool):
        yield _picked(pool, places, count)
        if not _advance(places, count):
            return


@outlined
def _advance(places, count):
    _flip(places, count)
    k = len(places) - 2
    while k >= 0 and places[k] > places[k + 1]:
        k -= 1
    if k < 0:
        return False
    other = len(places) - 1
    while places[other] < places[k]:
        other -= 1
    places[k], places[other] = places[other], places[k]
    _flip(places, k + 1)
    return True


def _flip(places, start):
    for k in range((len(places) - start) // 2):
        places[start + k], places[-1 - k] = places[-1 - k], places[start + k]
