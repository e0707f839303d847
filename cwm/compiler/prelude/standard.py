"""The rest of the library that rules use: operator, functools, math, heapq, bisect and typing."""

import bisect
import functools
import heapq
import math
import operator
import typing

from cwm.compiler.prelude.texts import asking
from cwm.compiler.primitives.control import each, give_up
from cwm.compiler.primitives.heap import size
from cwm.compiler.primitives.markers import replaces
from cwm.compiler.primitives.records import record

for names, annotation in (
    ("comb factorial gcd isqrt lcm perm trunc", int),
    ("copysign exp fabs hypot log log2 pow tanh", float),
    ("isclose isinf isnan", bool),
):
    for name in names.split():
        replaces(getattr(math, name))(asking(getattr(math, name), annotation))


def check_receiver(receiver, cls):
    if type(receiver) is not cls:
        give_up()


@replaces(typing.cast)
def cast(_, value, /):
    return value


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
