"""The rest of the library that rules use: copy, operator, functools, heapq, bisect and typing."""

import bisect
import copy
import functools
import heapq
import operator
import typing
from enum import Enum

from cwm.compiler.prelude.machine import (
    address,
    clone,
    each,
    give_up,
    holds,
    holds_other_than,
    record,
    replaces,
    size,
    wrap,
)


def check_receiver(receiver, cls):
    if type(receiver) is not cls:
        give_up()


@replaces(typing.cast)
def cast(_, value, /):
    return value


@replaces(copy.copy)
def shallow_copy(value, /):
    if isinstance(value, (list, dict, set)):
        return value.copy()
    return (
        value
        if not holds(value, _is_mutable) or isinstance(value, tuple)
        else clone(value, lambda part: part)
    )


def _is_mutable(cls):
    return not issubclass(cls, int | float | str | tuple | range | Enum | type(None))


@replaces(copy.deepcopy)
def deepcopy(value, /):
    return _deepcopy(value, [])


def _deepcopy(value, seen):
    """`seen` has the objects met so far. Sharing would have to be kept, so it is given up on."""
    if not holds(value, _is_mutable) or value is None or isinstance(value, (int, float, str, Enum)):
        return value
    if isinstance(value, tuple):
        parts = ()
        for part in each(value):
            parts += (_deepcopy(part, seen),)
        return parts if type(value) is tuple else wrap(type(value), *parts)
    if address(value) in seen:
        give_up("a deep copy of something that holds one object twice")
    seen.append(address(value))
    if isinstance(value, list):
        return [_deepcopy(item, seen) for item in value] if holds_other_than(value, int) else value[:]
    if isinstance(value, dict) and type(value) is dict:
        return record((key, _deepcopy(item, seen)) for key, item in value.items())
    if isinstance(value, set):
        return set(list(value))  # noqa: C414
    return clone(value, lambda part: _deepcopy(part, seen))


@replaces(functools.partial)
def partial(function, /, *first, **named):
    if named:
        return lambda *rest, **more: function(*first, *rest, **record(each(named + more)))
    return lambda *rest: function(*first, *rest)


@replaces(operator.itemgetter)
def itemgetter(key, /, *more):
    if size(more):
        return lambda items: tuple([items[one] for one in (key, *more)])
    return lambda items: items[key]


@replaces(operator.attrgetter)
def attrgetter(name, /):
    return lambda owner: getattr(owner, name)


replaces(operator.add)(lambda a, b, /: a + b)
replaces(operator.sub)(lambda a, b, /: a - b)
replaces(operator.mul)(lambda a, b, /: a * b)
replaces(operator.floordiv)(lambda a, b, /: a // b)
replaces(operator.mod)(lambda a, b, /: a % b)
replaces(operator.and_)(lambda a, b, /: a & b)
replaces(operator.or_)(lambda a, b, /: a | b)
replaces(operator.xor)(lambda a, b, /: a ^ b)
replaces(operator.lshift)(lambda a, b, /: a << b)
replaces(operator.rshift)(lambda a, b, /: a >> b)
replaces(operator.eq)(lambda a, b, /: a == b)
replaces(operator.ne)(lambda a, b, /: a != b)
replaces(operator.lt)(lambda a, b, /: a < b)
replaces(operator.le)(lambda a, b, /: a <= b)
replaces(operator.gt)(lambda a, b, /: a > b)
replaces(operator.ge)(lambda a, b, /: a >= b)
replaces(operator.getitem)(lambda a, b, /: a[b])
replaces(operator.contains)(lambda a, b, /: b in a)
replaces(operator.neg)(lambda a, /: -a)
replaces(operator.invert)(lambda a, /: ~a)
replaces(operator.not_)(lambda a, /: not a)


def _bisect(items, wanted, low, high, after):
    high = len(items) if high is None else high
    if low < 0 or high < 0:
        give_up()
    while low < high:
        middle = (low + high) // 2
        if not wanted < items[middle] if after else items[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@replaces(bisect.bisect_left)
def bisect_left(a, x, lo=0, hi=None):
    return _bisect(a, x, lo, hi, False)


@replaces(bisect.bisect_right)
def bisect_right(a, x, lo=0, hi=None):
    return _bisect(a, x, lo, hi, True)


@replaces(bisect.insort)
def insort(a, x):
    a.insert(bisect_right(a, x), x)


def _rise(heap, top, place):
    item = heap[place]
    while place > top and item < heap[(place - 1) // 2]:
        heap[place] = heap[(place - 1) // 2]
        place = (place - 1) // 2
    heap[place] = item


def _sink(heap, top):
    """Sink an item to a leaf and let it rise again, which leaves a heap just as CPython would."""
    place, item = top, heap[top]
    while (child := 2 * place + 1) < len(heap):
        child += child + 1 < len(heap) and not heap[child] < heap[child + 1]
        heap[place], place = heap[child], child
    heap[place] = item
    _rise(heap, top, place)


@replaces(heapq.heappush)
def heappush(heap, item, /):
    list.append(heap, item)
    _rise(heap, 0, len(heap) - 1)


@replaces(heapq.heappop)
def heappop(heap, /):
    item = list.pop(heap)
    if heap:
        item, heap[0] = heap[0], item
        _sink(heap, 0)
    return item


@replaces(heapq.heapify)
def heapify(heap, /):
    check_receiver(heap, list)
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, top)
