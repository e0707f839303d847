"""itertools, but for its combinatorics."""

import itertools

from cwm.compiler.prelude.core import ABSENT, INDEXED, index, started
from cwm.compiler.primitives.control import each, give_up, is_constant
from cwm.compiler.primitives.heap import at, indices, new, size
from cwm.compiler.primitives.markers import replaces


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
    return new(itertools.count, _next=start + 0, _items=step + 0, _version=0)


@replaces(itertools.repeat)
def repeat(item, times=None):
    return (item for _ in (count() if times is None else range(times)))


@replaces(itertools.cycle)
def cycle(items, /):
    if not isinstance(items, INDEXED):
        give_up("a cycle of an iterator")
    saved = list(items)
    while saved:
        for i in indices(saved):
            if len(items) != len(saved) or items[i] != saved[i]:
                give_up("a cycle of a list that changes")
            yield saved[i]


@replaces(itertools.takewhile)
def takewhile(test, items, /):
    return _takewhile(test, started(items))


def _takewhile(test, items):
    for item in items:
        if not test(item):
            return
        yield item


@replaces(itertools.dropwhile)
def dropwhile(test, items, /):
    return _dropwhile(test, started(items))


def _dropwhile(test, items):
    dropping = True
    for item in items:
        dropping = dropping and bool(test(item))
        if not dropping:
            yield item


@replaces(itertools.islice)
def islice(items, first, /, *rest):
    start, stop = (0 if first is None else first, at(rest, 0)) if size(rest) else (0, first)
    step = at(rest, 1) if size(rest) > 1 else 1
    if index(start) < 0 or index(step) <= 0 or (stop is not None and index(stop) < start) or size(rest) > 2:
        give_up("these bounds of islice")
    return _islice(started(items), start, stop, step)


def _islice(items, start, stop, step):
    if stop != 0:
        for i, item in enumerate(items):
            if i >= start and (i - start) % step == 0:
                yield item
            if i + 1 == stop:
                return


@replaces(itertools.accumulate)
def accumulate(iterable, func=None, *, initial=None):
    return _accumulate(started(iterable), func, initial)


def _accumulate(iterable, func, initial):
    total = ABSENT
    if initial is not None:
        total = initial
        yield initial
    for item in iterable:
        latest = item if total is ABSENT else total + item if func is None else func(total, item)
        total = latest
        yield latest


@replaces(itertools.pairwise)
def pairwise(items, /):
    return _pairwise(started(items))


def _pairwise(items):
    last = ABSENT
    for item in items:
        if last is not ABSENT:
            yield last, item
        last = item


@replaces(itertools.groupby)
def groupby(iterable, key=None):
    """It reads ahead, so it takes only sequences, and a group must be used before the next is asked for."""
    if not isinstance(iterable, INDEXED) or not is_constant(key):
        give_up("a groupby of an iterator, or by a closure")
    items = list(iterable)
    keys = _keys(items, key)
    start = 0
    for end in range(1, len(items) + 1):
        if end == len(items) or keys[end] != keys[start]:
            group = iter(items[start:end])
            yield keys[start], group
            group._next, start = -1, end
            if list(iterable) != items or _keys(items, key) != keys:
                give_up("a groupby of a list that changes")


def _keys(items, key):
    try:
        return items if key is None else [key(item) for item in items]
    except Exception:
        give_up()
