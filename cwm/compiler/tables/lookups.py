"""Hash tables from a few words to one. On a miss native code calls CPython, which adds the entry."""

import ctypes
import operator
from array import array
from collections.abc import Callable, Sequence
from functools import reduce

from cwm.compiler.emitting import flow
from cwm.compiler.emitting.emitter import LIKELY, Emitter, Label
from cwm.compiler.inference.kinds import ints
from cwm.compiler.inference.values import Dyn, Operand
from cwm.compiler.words import FACTOR, MISSING, TABLE
from cwm.contract import abi

_Filler = ctypes.CFUNCTYPE(ctypes.c_int64)
#: The words of a table's header: the address of its slots, the mask for a slot's first word, the function that fills
#: it, and whether that may still be called. Then come the key that is being looked up, and a hint.
_SLOTS, _MASK, _FILLER, _IS_OPEN, _KEY = range(5)


class LookupTable:
    """Each slot has an answer and then its key. `fill` is given the words of a missing key, and a hint."""

    def __init__(self, fill: Callable[..., int], width: int = 1) -> None:
        self._fill, self._callback = fill, _Filler(self._miss)
        self._width, self._stride = width, 1 << width.bit_length()
        self._factors = [pow(FACTOR, 2 * place + 1, 2**64) for place in range(width)]
        self._entries: list[array[int]] = []
        self._header = array("q", [0, 0, abi.address_of(self._callback), True, *[0] * (width + 1)])
        self._resize(64)

    def __len__(self) -> int:
        return len(self._entries)

    def close(self) -> None:
        """Take no more entries."""
        self._header[_IS_OPEN] = False

    def look_up(self, c: Emitter, key: Sequence[str], hint: str = "0") -> str:
        """Emit a look-up, which may give MISSING. Only the first slot that is tried has code of its own."""
        header = c.pointer(self._header.buffer_info()[0])
        terms = (c.op(f"mul i64 {word}, {factor}") for word, factor in zip(key, self._factors, strict=True))
        mixed = c.op(f"lshr i64 {reduce(lambda a, b: c.op(f'add i64 {a}, {b}'), terms)}, 40")
        start = c.op(f"and i64 {mixed}, {c.load(c.at(header, _MASK), TABLE)}")
        slot = c.at(c.load(header, TABLE, "ptr"), start)
        changes = (c.op(f"xor i64 {c.load(c.at(slot, i), TABLE)}, {word}") for i, word in enumerate(key, 1))
        is_hit = c.flag(f"icmp eq i64 {reduce(lambda a, b: c.op(f'or i64 {a}, {b}'), changes)}, 0")

        def search() -> Operand:
            for place, word in enumerate((*key, hint), _KEY):
                c.store(word, c.at(header, place), TABLE)
            sizes = f"i64 {start}, i64 {self._width}, i64 {self._stride}"
            return Dyn(ints(), c.op(f"call fastcc i64 @search(ptr {header}, {sizes})"))

        flow.fork(c, is_hit, hit := Label(), other := Label(), LIKELY)
        return c.raw(flow.either(c, hit, other, lambda: Dyn(ints(), c.load(slot, TABLE)), search))

    def _miss(self) -> int:
        try:
            answer = self._fill(*self._header[_KEY:])
            self._entries.append(entry := array("q", [answer, *self._header[_KEY:-1]]))
            if 4 * self._stride * len(self) > len(self._slots):
                self._resize(2 * len(self._slots) // self._stride)
            else:
                self._enter(entry)
        except BaseException:  # nothing can be raised through native code; CPython will take the step
            return MISSING
        return answer

    def _resize(self, count: int) -> None:
        self._slots = array("q", [MISSING]) * (count * self._stride)
        self._header[_SLOTS], self._header[_MASK] = (
            self._slots.buffer_info()[0],
            len(self._slots) - self._stride,
        )
        for entry in self._entries:
            self._enter(entry)

    def _enter(self, entry: "array[int]") -> None:
        start = sum(map(operator.mul, entry[1:], self._factors)) % 2**64 >> 40
        while self._slots[(start := start & self._header[_MASK]) + 1] != MISSING:
            start += self._stride
        self._slots[start : start + len(entry)] = entry
