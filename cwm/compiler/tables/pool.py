"""The pool: one frozen copy of each string, and each short tuple, that outlives a step."""

import ctypes
from typing import Any

from cwm.compiler.errors import Unfit
from cwm.compiler.inference.image import Image
from cwm.compiler.inference.values import UNBOUND, identity
from cwm.compiler.prelude import FREE, GONE
from cwm.compiler.tables.lookups import LookupTable
from cwm.compiler.words import FIRST_POOLED, NAME, PAYLOAD, SMALLEST
from cwm.contract.streams import stream

#: The ints of a pooled tuple, and of most states, lie from -SMALL up to SMALL.
SMALL = 2**31
#: The words of memory that the pool may take, and what an entry takes besides its items.
_MOST_WORDS, _ENTRY_WORDS = 1 << 23, 100


class StringPool:
    """In native code a pooled object is a pointer. In a row it is its name, a word made from its contents."""

    def __init__(self, image: Image) -> None:
        self._image, self._used = image, 0
        self._things: dict[int, Any] = {
            image.word(thing): thing for thing in (None, True, False, FREE, GONE, UNBOUND.value)
        }
        self._names = {identity(thing): word for word, thing in self._things.items()}
        self._string, _ = image.kind_of("").word, image.kind_of(())
        #: The tables that native code looks in: the pool's pointers by a hash of their items, and by name.
        self.tables = {
            "items": LookupTable(lambda _, word: self.word(self.thing(word))),
            "names": LookupTable(lambda name, _: self.word(self._things[name])),
        }

    def word(self, thing: Any) -> int:
        """The native word of a small int, a bool, None, a string or a short tuple of those."""
        self.name(thing)
        return self._image.word(thing)

    def name(self, thing: Any) -> int:
        """What stands for such a value in a row."""
        if type(thing) is int:
            if not -SMALL <= thing < SMALL:
                raise Unfit("a large integer")
            return thing
        if (key := identity(thing)) not in self._names:
            self._used += _ENTRY_WORDS + len(thing)
            if self._used > _MOST_WORDS:
                raise Unfit("more different strings and tuples than are kept")
            contents = [*map(self.name, thing)] if type(thing) is tuple else [thing]
            word = self._image.word(thing)
            name = word & ~PAYLOAD | stream(*contents) & PAYLOAD | FIRST_POOLED
            if name in self._things:
                raise Unfit("two strings or tuples with one hash")
            self._names[key], self._things[name] = name, thing
            _words(word, NAME + 1)[NAME] = name
        return self._names[key]

    def named(self, name: int) -> Any:
        return name if name >= SMALLEST else self._things[name]

    def thing(self, word: int) -> Any:
        """The value of a native word, which may point into the arena."""
        if word >= SMALLEST or word & PAYLOAD < FIRST_POOLED:
            return self.named(word)
        count, address = _words(word, 2)
        items = _words(address, count)
        return "".join(map(chr, items)) if word & ~PAYLOAD == self._string else tuple(map(self.thing, items))


def _words(address: int, count: int) -> Any:
    return (ctypes.c_int64 * count).from_address(address & PAYLOAD)
