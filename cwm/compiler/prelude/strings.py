"""Strings: sequences of code points."""

import re
import string

from cwm.compiler.prelude import core
from cwm.compiler.prelude.core import index
from cwm.compiler.prelude.machine import (
    at,
    blank,
    each,
    excerpt,
    give_up,
    indices,
    is_constant,
    is_int,
    models,
    most,
    outlined,
    put,
    replaces,
    size,
    split,
    static,
)
from cwm.compiler.prelude.sequences import Ordered, equal, repeated, sliced, window

_NUMERALS = [str(number) for number in range(100)]
_ASCII = [chr(code) for code in range(128)]
_BASES = {"d": 10, "b": 2, "x": 16}


def concatenate(pieces):
    return at(pieces, 0) if size(pieces) == 1 else core.concatenate(str, pieces)


@replaces(chr)
def chr_(code, /):
    return at(_ASCII, code) if 0 <= (code := index(code)) < 128 else give_up("chr beyond ASCII")


@replaces(ord)
def ord_(letter, /):
    return at(letter, 0) if isinstance(letter, str) and size(letter) == 1 else give_up()


def _text(value):
    return value if isinstance(value, str) else give_up()


@outlined
def _digits(number, base):
    count, rest = 1, abs(number)
    while rest >= base:
        count, rest = count + 1, rest // base
    made, rest = blank(str, count + (number < 0)), abs(number)
    put(made, 0, 45)
    for i in range(count):
        put(made, size(made) - 1 - i, at("0123456789abcdef", rest % base))
        rest //= base
    return made


@replaces(str)
def str_(value="", /):
    if is_int(value):
        return at(_NUMERALS, value) if 0 <= value < 100 else _digits(value, 10)
    if isinstance(value, bool):
        return "True" if value else "False"
    if value is None:
        return "None"
    return value if type(value) is str else give_up("text made from anything but ints and strings")


@replaces(repr)
def repr_(value, /):
    return give_up("the repr of a string") if isinstance(value, str) else str(value)


@replaces(bin)
def bin_(number, /):
    return ("-0b" if index(number) < 0 else "0b") + _digits(abs(index(number)), 2)


@static
def _specification(spec):
    """The padding, width and base of a format for ints, if it is one of the simple ones."""
    width = spec.rstrip("dbx")
    if len(spec) - len(width) > 1 or width.strip(string.digits):
        return None
    return width.startswith("0"), int(width or 0), _BASES[spec[len(width) :] or "d"]


@replaces(format)
def format_(value, spec="", /):
    if not spec:
        return str(value)
    if not is_int(value) or _specification(spec) is None:
        give_up("this format")
    zeros, width, base = _specification(spec)
    return _digits(value, base).zfill(width) if zeros else _digits(value, base).rjust(width)


@static
def _fields(template):
    """The literal parts of a template for str.format, each with the format of the field after it."""
    try:
        parts = tuple(string.Formatter().parse(template))
    except ValueError:
        return None
    if any(name or conversion for _, name, _, conversion in parts):
        return None
    return tuple((literal, spec) for literal, _, spec, _ in parts)


@static
def _as_template(text):
    """A template for the % operator as one for str.format, if it has only the simplest fields."""
    template = re.sub(r"%(\d*d)", r"{:\1}", text).replace("%s", "{}")
    return None if "%" in template or "{" in text or "}" in text else template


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


def _recased(text, first, shift):
    made = blank(str, size(text))
    for i in indices(text):
        code = at(text, i)
        if code > 127:
            give_up("a change of case beyond ASCII")
        put(made, i, code + shift if first <= code < first + 26 else code)
    return made


def _is_all(text, letters):
    return bool(text) and all(
        letter in letters if letter < "\x80" else give_up("text beyond ASCII") for letter in text
    )


@models(str)
class Str(Ordered):
    def __cwm_akin__(self, other):
        return isinstance(other, str)

    def __cwm_parse__(self, base):
        negative = self.startswith("-")
        if size(self) == negative or not 2 <= base <= 10:
            give_up()
        number = 0
        for i in range(negative, size(self)):
            if not 0 <= at(self, i) - 48 < base:
                give_up()
            number = number * base + at(self, i) - 48
        return -number if negative else number

    def __eq__(self, other):
        if not isinstance(other, str):
            return NotImplemented
        if size(self) != size(other):
            return False
        return at(self, 0) == at(other, 0) if size(other) == 1 else _equal(self, other)

    def __getitem__(self, position):
        if not isinstance(position, int):
            return sliced(str, self, position)
        if not -size(self) <= position < size(self):
            raise IndexError
        return excerpt(str, self, position + size(self) if position < 0 else +position, 1)

    def __iter__(self):
        return (self[i] if is_constant(i) else excerpt(str, self, i, 1) for i in indices(self))

    def __contains__(self, part):
        return _find(self, _text(part), 0, size(self)) >= 0

    def __add__(self, other):
        return core.concatenate(str, (self, other)) if isinstance(other, str) else NotImplemented

    def __mul__(self, times):
        return repeated(str, self, times)

    __rmul__ = __mul__

    def join(self, items, /):
        items = items if isinstance(items, (list, tuple)) else list(items)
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
        values = values if isinstance(values, tuple) else (values,)
        if _as_template(self) is None or _as_template(self).count("{") != size(values):
            give_up("this format")
        return _as_template(self).format(*values)

    def format(self, *values):
        if _fields(self) is None:
            give_up("this format")
        pieces, used = (), 0
        for literal, spec in each(_fields(self)):
            pieces += (literal,)
            if spec is not None:
                pieces, used = pieces + (format(values[used], spec),), used + 1  # noqa: RUF005
        return core.concatenate(str, pieces)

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
        if not _text(part):
            give_up("a search for the empty string")
        return _find(self, part, *window(start, stop, size(self)))

    def index(self, part, start=None, stop=None, /):
        if (found := self.find(part, start, stop)) < 0:
            raise ValueError
        return found

    def count(self, part, /):
        if size(_text(part)) == 1:
            return sum(at(self, i) == at(part, 0) for i in indices(self))
        return len(self.split(part)) - 1 if part else size(self) + 1

    def split(self, sep=None):
        if sep is None:
            return [
                part
                for part in self.split(" ")
                if part and (_is_all(part, _VISIBLE) or give_up("this split"))
            ]
        parts, start = [], 0
        while (end := self.find(sep, start)) >= 0:
            parts.append(self[start:end])
            start = end + size(sep)
        parts.append(self[start:])
        return parts

    def replace(self, old, new, /):
        return _text(new).join(self.split(_text(old)))

    def lstrip(self, letters=None, /):
        start, letters = 0, _stripped(self, letters)
        while start < size(self) and self[start] in letters:
            start += 1
        return self[start:]

    def rstrip(self, letters=None, /):
        end, letters = size(self), _stripped(self, letters)
        while end and self[end - 1] in letters:
            end -= 1
        return self[:end]

    def strip(self, letters=None, /):
        return self.lstrip(letters).rstrip(letters)

    def rjust(self, width, fill=" ", /):
        return chr(ord(fill)) * (index(width) - size(self)) + self

    def ljust(self, width, fill=" ", /):
        return self + chr(ord(fill)) * (index(width) - size(self))

    def zfill(self, width, /):
        signed = self.startswith(("-", "+"))
        return self[:signed] + self[signed:].rjust(index(width) - signed, "0")

    def lower(self):
        return _recased(self, 65, 32)

    def upper(self):
        return _recased(self, 97, -32)

    def isdigit(self):
        return _is_all(self, string.digits)

    def isalpha(self):
        return _is_all(self, string.ascii_letters)

    def isupper(self):
        return self == self.upper() and self != self.lower()

    def islower(self):
        return self == self.lower() and self != self.upper()


_VISIBLE = string.digits + string.ascii_letters + string.punctuation


def _stripped(text, letters):
    if letters is None and text and not _is_all(text, _VISIBLE + " "):
        give_up("a strip of unusual spaces")
    return " " if letters is None else _text(letters)


def _copy(target, start, text):
    for i in indices(text):
        put(target, start + i, at(text, i))
    return start + size(text)
