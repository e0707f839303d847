"""Strings: sequences of code points."""

import re
from enum import Enum

from cwm.compiler.prelude.core import from_start, index, places_of, plain_integer
from cwm.compiler.prelude.sequences import Ordered, equal, sliced, window
from cwm.compiler.prelude.texts import TEXTS, ask, asking, filled, joined
from cwm.compiler.primitives.control import each, give_up, holds, is_constant, is_pooled, recall
from cwm.compiler.primitives.heap import at, blank, excerpt, indices, put, size
from cwm.compiler.primitives.markers import models, outlined, replaces, split, static
from cwm.compiler.primitives.numbers import most
from cwm.compiler.primitives.raw import address
from cwm.compiler.reading.arrays import is_numpy_class

#: A join of at most this many strings is looked up, as an f-string is.
_FEW_JOINED = 4
_ASCII = [chr(code) for code in range(128)]


@replaces(chr)
def chr_(code, /):
    return at(_ASCII, code) if 0 <= (code := index(code)) < 128 else _letter(code)


@outlined
def _letter(code):
    return ask(chr, str, code)


@replaces(ord)
def ord_(letter, /):
    return at(letter, 0) if isinstance(letter, str) and size(letter) == 1 else give_up()


@split
def _text(value):
    return value if isinstance(value, str) else give_up()


@outlined
def _find(text, part, start, stop):
    for i in range(start, stop - size(part) + 1):
        if _lies_at(text, part, i):
            return i
    return -1


def _lies_at(text, part, start):
    return all(at(text, start + i) == at(part, i) for i in indices(part))


@outlined
def _equal(a, b):
    return equal(a, b)


@outlined
def _recased(text, first, shift):
    made = blank(str, size(text))
    for i in indices(text):
        if (code := at(text, i)) > 127:
            return ask(str.lower, str, text) if shift > 0 else ask(str.upper, str, text)
        put(made, i, code + shift if first <= code < first + 26 else code)
    return made


def _cut(text, start, stop, step):
    return text[start:stop:step]


_shows_no_class = static(lambda template: not re.search(r"%[^A-Za-z]*[hlL]?[ra]", template))


def _with_plain_integers(values):
    plain = ()
    for value in each(values):
        plain += (plain_integer(value),)
    return plain


def _interpolated(template, *values):
    return template % values


@models(str)
class Str(Ordered):
    """Methods that also suit text without bound, such as a game's history, are written out. Others are asked."""

    __cwm_class__ = str

    def __eq__(self, other):
        if not isinstance(other, str):
            return NotImplemented
        if is_pooled(self) and is_pooled(other):
            return address(self) == address(other)
        return size(self) == size(other) and _equal(self, other)

    def __getitem__(self, position):
        if isinstance(position, slice):
            return recall(_cut, str, _slice, self, position.start, position.stop, position.step)
        return chr(at(self, from_start(position, size(self))))

    def __iter__(self):
        return (chr(at(self, i)) for i in indices(self))

    def __contains__(self, part):
        return recall(str.__contains__, bool, _has, self, _text(part))

    def __add__(self, other):
        return joined((self, other)) if isinstance(other, str) else NotImplemented

    def join(self, items, /):
        items = items if isinstance(items, (list, tuple)) else list(items)
        if is_constant(size(items)) and 0 < size(items) <= _FEW_JOINED:
            pieces = (_text(at(items, 0)),)
            for i in each(places_of(size(items) - 1)):
                pieces += (self, _text(at(items, i + 1)))
            return joined(pieces)
        count = size(self) * most(size(items) - 1, 0)
        for item in items:
            count += size(_text(item))
        made, count = blank(str, count), 0
        for i in indices(items):
            if size(self) and i:
                count = _copy(made, count, self)
            count = _copy(made, count, _text(at(items, i)))
        return made

    def __mod__(self, values):
        if not isinstance(values, tuple):
            return self % (values,)
        if holds(values, is_numpy_class) and is_constant(size(values)) and _shows_no_class(self):
            values = _with_plain_integers(values)
        plain = is_constant(size(values)) and not holds(values, _is_enum)
        return ask(_interpolated, str, self, *values) if plain else give_up("this format")

    def format(self, /, *values, **named):
        return filled(self, values, named)

    @split
    def startswith(self, part, start=0, /):
        if isinstance(part, tuple):
            return any(self.startswith(one, start) for one in part)
        start = start if index(start) >= 0 else most(start + size(self), 0)
        return start + size(_text(part)) <= size(self) and _lies_at(self, part, start)

    @split
    def endswith(self, part, /):
        if isinstance(part, tuple):
            return any(self.endswith(one) for one in part)
        return size(_text(part)) <= size(self) and _lies_at(self, part, size(self) - size(part))

    def find(self, part, start=None, stop=None, /):
        return recall(str.find, int, _find_within, self, _text(part), start, stop)

    def index(self, part, start=None, stop=None, /):
        if (found := self.find(part, start, stop)) < 0:
            raise ValueError
        return found

    def count(self, part, /):
        if size(_text(part)) == 1:
            return sum(at(self, i) == at(part, 0) for i in indices(self))
        return len(self.split(part)) - 1 if part else size(self) + 1

    def split(self, sep=None, maxsplit=-1):
        return recall(str.split, TEXTS, _split, self, None if sep is None else _text(sep), index(maxsplit))[:]

    def rsplit(self, sep=None, maxsplit=-1):
        return ask(str.rsplit, TEXTS, self, sep, maxsplit)[:]

    def splitlines(self):
        return ask(str.splitlines, TEXTS, self)[:]

    def replace(self, old, new, count=-1, /):
        return recall(str.replace, str, _replace, self, _text(old), _text(new), index(count))

    def lower(self):
        return recall(str.lower, str, lambda text: _recased(text, 65, 32), self)

    def upper(self):
        return recall(str.upper, str, lambda text: _recased(text, 97, -32), self)


for names, annotation in (
    ("capitalize casefold swapcase title center ljust rjust zfill", str),
    ("strip lstrip rstrip removeprefix removesuffix", str),
    ("isalnum isalpha isdecimal isdigit islower isnumeric isspace isupper", bool),
    ("rfind rindex", int),
    ("partition rpartition", tuple[str, ...]),
):
    for name in names.split():
        setattr(Str, name, asking(getattr(str, name), annotation))


def _is_enum(cls):
    return issubclass(cls, Enum)


def _slice(text, start, stop, step):
    return sliced(str, text, slice(start, stop, step))


def _has(text, part):
    return _find(text, part, 0, size(text)) >= 0


def _find_within(text, part, start, stop):
    return _find(text, part, *window(start, stop, size(text))) if part else give_up("a search for nothing")


@outlined
def _split(text, sep, most_cuts):
    if not sep:
        return ask(str.split, TEXTS, text, sep, most_cuts)
    parts, start = [], 0
    while len(parts) != most_cuts and (end := _find(text, sep, start, size(text))) >= 0:
        parts.append(excerpt(str, text, start, end - start))
        start = end + size(sep)
    parts.append(excerpt(str, text, start, size(text) - start))
    return parts


@outlined
def _replace(text, old, new, count):
    return new.join(_split(text, old, count)) if old else give_up("a search for nothing")


def _copy(target, start, text):
    for i in indices(text):
        put(target, start + i, at(text, i))
    return start + size(text)


@models(bytes)
class Bytes(Ordered):
    """Enough for the bytes of an array to serve as a key."""

    __cwm_class__ = bytes
