"""Deques."""

from collections import deque

from cwm.compiler.prelude.core import from_start, index, occurs
from cwm.compiler.primitives.control import give_up
from cwm.compiler.primitives.heap import new, size, touch
from cwm.compiler.primitives.markers import models, replaces
from cwm.compiler.primitives.numbers import most


@replaces(deque)
def deque_(iterable=()):
    items = list(iterable)
    touch(items)
    return with_items(items)


def with_items(items):
    return new(deque, _items=items, _next=0, _version=0)


@models(deque)
class Deque:
    """A list, of which the items before `_next` have been taken."""

    def __len__(self):
        return most(size(self._items) - self._next, 0)

    def __iter__(self):
        return _deque_items(self, self._version)

    def __getitem__(self, position):
        return self._items[self._next + from_start(position, len(self))]

    __contains__ = occurs

    def append(self, item, /):
        self._version += 1
        self._items.append(item)

    def appendleft(self, item, /):
        self._version += 1
        self._items.insert(self._next, item)

    def extend(self, items, /):
        for item in items:
            self.append(item)

    def pop(self):
        if not self:
            raise IndexError
        self._version += 1
        return self._items.pop()

    def popleft(self):
        item = self._items[self._next]
        self._version += 1
        self._next += 1
        return item

    def copy(self):
        return deque(self)

    def clear(self):
        self._version += 1
        self._next = size(self._items)

    def rotate(self, steps=1, /):
        items = self._items[self._next :]
        if items:
            cut = -index(steps) % len(items)
            self._version += 1
            self._items[self._next :] = items[cut:] + items[:cut]


def _deque_items(queue, version):
    for i in range(len(queue) + 1):
        if queue._version != version:
            give_up()
        if i < len(queue):
            yield queue[i]
