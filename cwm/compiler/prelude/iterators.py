"""The builtins that take or give iterators.

Most are generators, which start later than their originals do. So each checks its arguments first.
"""

import functools
import itertools
import math
import sys
from enum import EnumMeta

from cwm.compiler.prelude.core import ABSENT, CURSORS, INDEXED, VIEWS, ListIterator, index, places_of, started
from cwm.compiler.prelude.sequences import sort
from cwm.compiler.prelude.sets import unordered
from cwm.compiler.primitives.control import each, give_up, is_constant, is_int, is_lazy
from cwm.compiler.primitives.heap import at, indices, new, size, touch
from cwm.compiler.primitives.markers import models, replaces, split
from cwm.compiler.primitives.numbers import least, most

_END = object()
_COMPENSATED_SUM = sys.version_info >= (3, 12)
_DICTS = (dict, *VIEWS)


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
    if size(rest) and default is not ABSENT:
        give_up()
    if size(rest) == 1 and key is None:
        second = at(rest, 0)
        if is_int(first) and is_int(second):
            return most(first, second) if largest else least(first, second)
    best = best_rank = ABSENT
    for item in each((first, *rest)) if size(rest) else first:
        rank = item if key is None else key(item)
        if best_rank is ABSENT or (rank > best_rank if largest else rank < best_rank):
            best, best_rank = item, rank
    if best is not ABSENT:
        return best
    if default is ABSENT:
        raise ValueError
    return default


@replaces(max)
def max_(first, /, *rest, key=None, default=ABSENT):
    return _best(first, rest, key, default, True)


@replaces(min)
def min_(first, /, *rest, key=None, default=ABSENT):
    return _best(first, rest, key, default, False)


@replaces(sorted)
def sorted_(items, /, *, key=None, reverse=False):
    made = list(unordered(items) if key is None else items)
    touch(made)
    sort(made, key, reverse)
    return made


@replaces(functools.reduce)
def reduce(function, items, value=ABSENT, /):
    for item in items:
        value = item if value is ABSENT else function(value, item)
    if value is ABSENT:
        give_up()
    return value


@models(ListIterator, itertools.count)
class Resumable:
    """An iterator over a sequence or the numbers, which unlike a generator can be taken up again.

    Its `_version` is set once its position is no longer known.
    """

    def __iter__(self):
        while (item := next(self, _END)) is not _END:
            yield item


@replaces(iter)
@split
def iter_(items, /):
    if isinstance(items, INDEXED):
        return new(ListIterator, _items=items, _next=0, _version=0)
    found = items if is_lazy(items) or isinstance(items, CURSORS) else items.__iter__()
    return found if is_lazy(found) or isinstance(found, CURSORS) else give_up()


def _items(items):
    yield from items


@replaces(next)
@split
def next_(items, default=ABSENT, /):
    if isinstance(items, CURSORS) and items._version:
        give_up("an iterator that is used again after a zip")
    if isinstance(items, itertools.count):
        number = items._next
        items._next += items._items
        return number
    if isinstance(items, ListIterator):
        if 0 <= items._next < len(items._items):
            items._next += 1
            return items._items[items._next - 1]
        items._next = -1
    elif not is_lazy(items):
        give_up()
    else:
        for item in items:
            return item
    if default is ABSENT:
        raise StopIteration
    return default


@replaces(enumerate)
def enumerate_(iterable, start=0):
    return _enumerate(started(iterable), index(start))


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
        last = items.start + (len(items) - 1) * items.step
        return _items(range(last, items.start - items.step, -items.step))
    if is_constant(items) and isinstance(items, EnumMeta):
        return reversed(tuple(items))
    if isinstance(items, dict):
        return _while_unchanged(reversed(list(items)), (items,), _versions((items,)))
    return _backwards(items, len(items)) if isinstance(items, INDEXED) else give_up("this use of reversed")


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
        source = source if isinstance(source, _DICTS) else started(source)
        settled += (tuple(source) if is_constant(source) and not isinstance(source, INDEXED) else source,)
    rows, versions = _zip(settled, strict), _versions(settled)
    return rows if is_constant(versions) else _while_unchanged(rows, settled, versions)


def _versions(sources):
    versions = ()
    for source in each(sources):
        if isinstance(source, _DICTS):
            versions += (source.__cwm_version__(),)
    return versions


def _while_unchanged(rows, sources, versions):
    for row in rows:
        yield row if _versions(sources) == versions else give_up()
    if _versions(sources) != versions:
        give_up()


def _zip(sources, strict):
    """One source drives the loop: the one that can only be iterated, if there is one. The others are asked."""
    leader = -1
    for k in each(places_of(size(sources))):
        if not isinstance(at(sources, k), INDEXED + CURSORS + _DICTS):
            leader = k if leader < 0 else give_up("a zip of several generators or sets")
    if leader >= 0:
        i = 0
        if not _is_spent(sources, i, leader, leader, strict):
            for item in at(sources, leader):
                if _is_spent(sources, i, size(sources), leader, strict):
                    break
                yield _row(sources, i, leader, item)
                i += 1
                if not strict and _is_spent(sources, i, leader, leader, strict):
                    break
    elif size(sources):
        first, i = at(sources, 0), 0
        for turn in indices(first) if isinstance(first, (list, tuple)) else range(2**62):
            if _is_spent(sources, turn, size(sources), leader, strict and isinstance(first, (list, tuple))):
                break
            yield _row(sources, turn, leader, None)
            i = turn + 1
    for k in each(places_of(size(sources))):
        if isinstance(source := at(sources, k), CURSORS):
            source._version = give_up("a strict zip of an iterator") if strict else 1
        elif strict and k != leader and len(source) != i:
            give_up()


def _is_spent(sources, i, count, leader, strict):
    for k in each(places_of(count)):
        source = at(sources, k)
        if isinstance(source, ListIterator):
            if not 0 <= source._next < len(source._items):
                return True
        elif k != leader and not isinstance(source, itertools.count) and i >= len(source):
            return give_up() if strict else True
    return False


def _row(sources, i, leader, item):
    row = ()
    for k in each(places_of(size(sources))):
        source = at(sources, k)
        if k == leader or isinstance(source, CURSORS):
            row += (item if k == leader else next(source),)
        else:
            row += (source[i] if isinstance(source, INDEXED) else list(source)[i],)
    return row


def _transpose(rows, strict):
    i = 0
    while rows:
        for row in rows:
            if not isinstance(row, INDEXED) or (strict and len(row) != len(at(rows, 0))):
                give_up("a zip of several iterators")
            if i >= len(row):
                return
        yield tuple([row[i] for row in rows])
        i += 1


@replaces(itertools.zip_longest)
def zip_longest(first, second, /, *, fillvalue=None):
    if not isinstance(first, INDEXED) or not isinstance(second, INDEXED):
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
