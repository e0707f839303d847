"""Text made from values, and values read from text. Most of it is looked up: see `recall`."""

import ast
import re
import string
from enum import Enum

import numpy as np

from cwm.compiler.prelude.core import ABSENT, concatenate, index
from cwm.compiler.prelude.pooling import interned
from cwm.compiler.primitives.arrays import number_in
from cwm.compiler.primitives.control import by_kind, each, give_up, holds, is_constant, is_int, recall
from cwm.compiler.primitives.heap import at, blank, indices, put, size
from cwm.compiler.primitives.markers import outlined, replaces, split, static
from cwm.compiler.primitives.numbers import to_float, to_int
from cwm.compiler.primitives.records import record
from cwm.compiler.reading.arrays import is_numpy_class
from cwm.compiler.reading.classes import is_own_method
from cwm.loader.uniform import Uniform

TEXTS = list[str]
_PART = int | tuple[int, ...]
_LITERAL = int | tuple[_PART, ...] | list[_PART]


@split
def ask(function, annotation, *values):
    """What CPython gives for a call that native code cannot work out."""
    keys = ()
    for value in each(values):
        keys += (interned(value) if isinstance(value, str) else value,)
    return recall(function, annotation, None, *keys)


def asking(function, annotation):
    return lambda *values: ask(function, annotation, *values)


def piece(value):
    """A value as `joined` takes it, for a field without a format."""
    value = number_in(value) if holds(value, is_numpy_class) else value
    return value if value is None or is_int(value) or isinstance(value, bool) else format(value)


def _spelled(*pieces):
    return "".join(map(str, pieces))


def joined(pieces):
    """The text of some strings, ints, bools and Nones, one after another."""
    if size(pieces) == 1 and isinstance(at(pieces, 0), str):
        return at(pieces, 0)
    return recall(_spelled, str, _join, *pieces)


def _join(*pieces):
    text = ""
    for part in each(pieces):
        text = part if is_constant(text) and not text and isinstance(part, str) else _appended(text, part)
    return text


@outlined
def _appended(text, part):
    if not isinstance(part, str):
        shown = _digits(part, 10) if is_int(part) else "None" if part is None else ask(str, str, part)
        return _appended(text, shown)
    return concatenate(str, (text, part))


@outlined
def _digits(number, base):
    count, rest = 1, abs(number)
    while rest >= base:
        count, rest = count + 1, rest // base
    made, rest = blank(str, count + (number < 0)), abs(number)
    put(made, 0, 45)
    for i in range(count):
        put(made, size(made) - 1 - i, 48 + rest % base)
        rest //= base
    return made


_is_own = static(lambda cls, name: is_own_method(cls, name))


@static
def _names(cls, function):
    """What `str`, `repr` or `format` gives for each member of an enum, unless the rules have a say in it."""
    if any(is_own_method(cls, name) for name in ("__str__", "__repr__", "__format__")):
        return None
    return {member._name_: function(member) for member in cls}


_name_of = static(lambda cls: cls.__name__)


def _numpy_text(dtype, method, number):
    return getattr(np.dtype(dtype).type(number), method)()


def _shown(value, function, method):
    """The text of anything but a string."""
    if value is None or is_int(value) or isinstance(value, bool):
        return joined((value,))
    if isinstance(value, np.generic):
        return ask(_numpy_text, str, _name_of(type(value)), method, number_in(value))
    if _is_own(type(value), method):
        return text if type(text := getattr(value, method)()) is str else give_up()
    if isinstance(value, Enum):
        names = _names(type(value), function)
        if names is None or value._name_ not in names:
            give_up("the text of this enum")
        return names[value._name_]
    if isinstance(value, np.ndarray):
        give_up("text made from an array")
    if function is str:
        return repr(value)
    if type(value) in (float, str):
        return ask(repr, str, value)
    if type(value) is tuple and is_constant(size(value)) and 1 < size(value) <= 8:
        pieces = ()
        for item in each(value):
            pieces += (", " if pieces else "(", item if is_int(item) else repr(item))
        return joined((*pieces, ")"))
    if type(value) is dict:
        return "{" + ", ".join([f"{key!r}: {item!r}" for key, item in value.items()]) + "}"
    if type(value) not in (list, tuple):
        give_up("text made from an object of this class")
    items = ", ".join([repr(item) for item in value])
    return f"[{items}]" if isinstance(value, list) else f"({items},)" if size(value) == 1 else f"({items})"


@replaces(str)
def str_(value="", /):
    return by_kind(value, lambda one: one if type(one) is str else _shown(one, str, "__str__"))


@replaces(repr)
def repr_(value, /):
    return by_kind(value, lambda one: _shown(one, repr, "__repr__"))


@replaces(bin)
def bin_(number, /):
    return ("-0b" if index(number) < 0 else "0b") + _digits(abs(index(number)), 2)


@replaces(format)
def format_(value, spec="", /):
    return by_kind(value, lambda one: _formatted(one, spec if type(spec) is str else give_up()))


def _formatted(value, spec):
    value = number_in(value)
    if isinstance(value, Enum) and not spec and _names(type(value), format) is not None:
        return _shown(value, format, "__format__")
    if _is_own(type(value), "__format__") or (isinstance(value, Enum) and spec):
        give_up("this format")
    return ask(format, str, value, spec) if spec else str(value)


@static
def _fields(template):
    """The literal parts of a template, each with the name or number, conversion and format of the next field."""
    try:
        parts = list(string.Formatter().parse(template))
    except ValueError:
        return None
    names, count = {name for _, name, _, _ in parts if name is not None}, iter(range(len(parts)))
    plain = all(re.fullmatch(r"[0-9]*|[A-Za-z_]\w*", name) for name in names)
    if not plain or ("" in names and any(map(str.isdigit, names))):
        return None
    if any("{" in (spec or "") or conversion not in (None, "r", "s") for _, _, spec, conversion in parts):
        return None
    fields = []
    for literal, name, spec, conversion in parts:
        key = next(count) if name == "" else int(name) if name and name.isdigit() else name
        fields.append((literal, key, conversion, spec))
    return tuple(fields)


def filled(template, values, named):
    """What `str.format` gives."""
    if _fields(template) is None:
        give_up("this format")
    pieces = ()
    for literal, name, conversion, spec in each(_fields(template)):
        pieces += (literal,)
        if name is not None:
            value = values[name] if is_int(name) else record(each(named))[name]
            value = value if conversion is None else repr(value) if conversion == "r" else str(value)
            pieces += (format(value, spec) if spec else piece(value),)
    return joined(pieces)


@replaces(int)
@split
def int_(value=0, /, base=ABSENT):
    if isinstance(value, str):
        return recall(int, int, _parse, value, 10 if base is ABSENT else index(base))
    if base is not ABSENT:
        give_up()
    if isinstance(value, Uniform):
        return value.__int__()
    return to_int(value) if isinstance(value := number_in(value), float) else index(value)


@replaces(float)
@split
def float_(value=0.0, /):
    if isinstance(value, str):
        return ask(float, float, value)
    if isinstance(value, Uniform):
        return value.__float__()
    return (
        to_float(value)
        if isinstance(value := number_in(value), (int, float))
        else give_up("this use of float")
    )


def _parse(text, base):
    number = _from_digits(text, base) if 2 <= base <= 10 and text else -1
    return number if number >= 0 else ask(int, int, text, base)


@outlined
def _from_digits(text, base):
    number = 0
    for i in indices(text):
        if not 0 <= at(text, i) - 48 < base:
            return -1
        number = number * base + at(text, i) - 48
    return number


def _literal(text):
    try:
        return ast.literal_eval(text)
    except ValueError:  # which `eval` might not raise
        raise LookupError from None


@replaces(eval, ast.literal_eval)
def literal(text, /):
    value = ask(_literal, _LITERAL, text if type(text) is str else give_up())
    return value[:] if isinstance(value, list) else value
