"""Pure functions of text and numbers, as look-ups in tables that CPython fills on a miss.

Each string outside the arena is the only copy of its text, so its address serves as a key.
"""

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce
from types import UnionType
from typing import Any, get_args, get_origin

from cwm.compiler.emitting import flow, heap, numbers
from cwm.compiler.emitting.emitter import LIKELY, Emitter, Label
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.image import Image
from cwm.compiler.inference.kinds import ITEMS, Type, ints, site_of
from cwm.compiler.inference.values import Const, Dyn, Operand, class_of, identity
from cwm.compiler.operations.folding import is_immutable
from cwm.compiler.tables.lookups import LookupTable
from cwm.compiler.tables.pool import StringPool
from cwm.compiler.words import ARENA_BYTES, MISSING, MOST_WORDS, SMALLEST

#: The answer where the function raises a ValueError.
_REFUSED = MISSING + 1
#: A call that native code can also work out stops using its table at this size, or once half the memory is gone.
#: One that is given no text may go on, as it cannot be adding to a history, and may be spelling one of many actions.
_MOST_ENTRIES = 8192
_MEMORY_BYTES, _ENTRY_BYTES = 1 << 26, 500
_UNANSWERED = "an operation on text that only CPython can follow"


@dataclass
class _Budget:
    left: int = _MEMORY_BYTES


def is_pooled(c: Emitter, value: Operand) -> Operand:
    """Whether a value is not a string in the arena."""
    found = c.image.type_of(value)
    if c.image.fresh_text not in found.sites or len(found.sites) == 1:
        return Const(c.image.fresh_text not in found.sites)
    start = c.op(f"add i64 ptrtoint (ptr @arena to i64), {c.image.fresh_text.kind.word}")
    return c.flag(f"icmp uge i64 {c.op(f'sub i64 {c.word(value)}, {start}')}, {ARENA_BYTES}")


def recall(
    c: Emitter, function: Any, annotation: Any, otherwise: Operand, arguments: Sequence[Operand]
) -> Operand:
    """Emit a call of `function`, whose result fits an annotation. `otherwise` does the same natively, or is None."""
    result = c.program.keep(annotation, lambda: _type_of(c.image, annotation))
    for thing in (one.value for one in arguments if isinstance(one, Const)):
        if not is_immutable(thing) and not isinstance(thing, re.Pattern):
            raise Unsupported(f"a {type(thing).__name__} in an operation on text")
    if all(isinstance(one, Const) for one in arguments):
        return _folded(c, function, result, arguments)
    optional, missed, done = class_of(otherwise) is not type(None), Label(), Label()
    pattern = [one if isinstance(one, Const) else class_of(one) is float for one in arguments]
    shape = tuple(identity(one.value) if isinstance(one, Const) else (Dyn, one) for one in pattern)
    answers = c.program.keep(
        (function, shape, optional, c.frame.line), lambda: _Answers(c, function, result, pattern, optional)
    )

    need = partial(flow.go_on_if, c, otherwise=missed, hint=LIKELY)

    def differs(a: int | str, b: int | str) -> Operand:
        return c.flag(f"icmp ne i64 {a}, {b}")

    def look_up() -> Operand:
        for one in arguments:
            need(is_pooled(c, one))
        found = answers.table.look_up(c, [_word(c, one) for one in arguments if not isinstance(one, Const)])
        if flow.handler(c, ValueError):
            need(differs(found, MISSING))
            flow.require(c, differs(found, _REFUSED), ValueError)
        else:
            need(c.flag(f"icmp ugt i64 {c.op(f'sub i64 {found}, {MISSING}')}, {_REFUSED - MISSING}"))
        return c.from_word(found, result)

    def work_out() -> Operand:
        return c.call(otherwise, [*arguments], {}) if optional else c.give_up(_UNANSWERED)

    flow.reach(c, done, look_up)
    flow.arm(c, missed, done, work_out)
    return flow.land(c, done)


class _Answers:
    """The table of one call. `pattern` has its constant arguments, and for each other whether it is a float."""

    def __init__(
        self, c: Emitter, function: Any, result: Type, pattern: list[Const | bool], optional: bool
    ) -> None:
        self._function, self._result, self._pattern, self._optional = function, result, pattern, optional
        self._image, self._pool = c.image, c.program.facts[StringPool]
        self._budget, self._takes_text = c.program.keep(_Budget, _Budget), False
        self.table = LookupTable(self._fill, sum(type(one) is bool for one in pattern))

    def _fill(self, *words: int) -> int:
        is_full = self._takes_text and len(self.table) >= _MOST_ENTRIES
        if self._optional and (is_full or 2 * self._budget.left < _MEMORY_BYTES):
            self.table.close()
        if self._budget.left <= 0:
            raise MemoryError
        self._budget.left -= _ENTRY_BYTES
        given = iter(words)
        arguments = [
            one.value if isinstance(one, Const) else self._thing(next(given), one) for one in self._pattern
        ]
        given_text = (
            type(thing) is str for thing, one in zip(arguments, self._pattern, strict=True) if one is False
        )
        self._takes_text |= any(given_text)
        try:
            thing = self._function(*arguments)
        except ValueError as error:
            return _REFUSED if type(error) is ValueError else MISSING
        self._budget.left -= 8 * _size(thing, self._result)
        return self._image.word(thing)

    def _thing(self, word: int, is_float: bool) -> Any:
        return struct.unpack("d", struct.pack("q", word))[0] if is_float else self._pool.thing(word)


def _word(c: Emitter, value: Operand) -> str:
    if class_of(value) is float:
        return c.op(f"bitcast double {numbers.real(c, value)} to i64")
    for site in heap.sites(c, value):
        if site.kind.cls not in (int, bool, str, type(None)) or site.kind.is_huge:
            raise Unsupported(f"a {site.kind.cls.__name__} in an operation on text")
    return c.word(value)


def _folded(c: Emitter, function: Any, result: Type, arguments: Sequence[Any]) -> Operand:
    def fold() -> Const | type:
        try:
            thing = function(*(one.value for one in arguments))
            _size(thing, result)
        except Exception as error:
            return ValueError if type(error) is ValueError else Exception
        return Const(thing)

    found = c.program.keep((fold.__code__, function, *(identity(one.value) for one in arguments)), fold)
    if not isinstance(found, Const):
        flow.throw(c, found)
    return found


def _type_of(image: Image, annotation: Any) -> Type:
    if isinstance(annotation, UnionType):
        return reduce(Type.__or__, (_type_of(image, one) for one in get_args(annotation)))
    if cls := get_origin(annotation):
        slots = {ITEMS: _type_of(image, get_args(annotation)[0])}
        return site_of(image.kind(cls, "sequence"), slots, ints(0, MOST_WORDS), constant=True).type
    return ints(SMALLEST) if annotation is int else image.type_of(Const(annotation()))


def _size(thing: Any, wanted: Type) -> int:
    """The number of words of a result; or LookupError, if it is not of some type."""
    site = {site.kind.cls: site for site in wanted.sites}[type(thing)]
    if isinstance(thing, str | tuple | list):
        if len(thing) > MOST_WORDS:
            raise LookupError
        items = () if isinstance(thing, str) else thing
        return len(thing) + sum(_size(item, site.slots[ITEMS].value) for item in items)
    if thing != thing or (type(thing) is int and not wanted.low <= thing <= wanted.high):
        raise LookupError
    return 1
