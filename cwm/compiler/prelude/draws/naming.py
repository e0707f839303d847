"""The names of a draw's outcomes, as `loader.tape.names_of` gives them."""

from enum import Enum
from types import FunctionType

import numpy as np

from cwm.compiler.prelude.pooling import interned, pooled_tuple
from cwm.compiler.primitives.arrays import scalar_of
from cwm.compiler.primitives.control import by_kind, each, give_up, holds_other_than, is_constant
from cwm.compiler.primitives.heap import size
from cwm.compiler.primitives.markers import outlined, static
from cwm.compiler.primitives.objects import names_in_order, own
from cwm.compiler.primitives.raw import word_of
from cwm.compiler.primitives.states import as_pooled, look_up
from cwm.compiler.reading import portraits
from cwm.compiler.reading.classes import is_own_method, is_plain_class


@static
def _tag(thing):
    return portraits.tag_of(thing)


@static
def _has_text(cls):
    return is_own_method(cls, "__str__") and not issubclass(cls, Enum | tuple)


@static
def _is_plain(cls):
    return is_plain_class(cls)


def name_of_number(number):
    return as_pooled(look_up("labels", number))


@outlined
def names_of(items, may_merge):
    """`items` is a list."""
    if may_merge and not holds_other_than(items, int):
        return [name_of_number(item) for item in items]
    if may_merge and not holds_other_than(items, str):
        return [interned(item) for item in items]
    owners, names = {}, []
    for place, item in enumerate(items):
        text, owner = by_kind(item, _text_and_owner)
        name, owner, repeats = text, owner if may_merge and owner >= 0 else -1 - place, 1
        while owners.setdefault(name, owner) != owner:
            repeats += 1
            name = interned(f"{text} ({repeats})")
        names.append(name)
    return names


def _text_and_owner(item):
    """Values that are alike have one owner, and an object has none."""
    if _has_text(type(item)):
        return interned(str(item)), -1
    portrait = _portrait(item)
    word = (
        pooled_tuple(portrait)
        if type(portrait) is tuple
        else word_of(interned(portrait) if type(portrait) is str else portrait)
    )
    return as_pooled(look_up("labels", word)), look_up("likenesses", word) if _is_value(item) else -1


def _is_value(item):
    if isinstance(item, tuple):
        return all(by_kind(part, _is_value) for part in item)
    return item is None or type(item) in (int, bool, str, float) or isinstance(item, Enum)


def _portrait(item):
    cls = type(item)
    if item is None or cls in (int, bool, str):
        return item
    if cls is float or isinstance(item, Enum):
        return _tag(cls), repr(item) if cls is float else item._name_
    if isinstance(item, (np.generic, np.ndarray)):
        return _tag(scalar_of(item)), _portrait(item.tolist() if cls is np.ndarray else item.item())
    if isinstance(item, tuple) and is_constant(size(item)):
        return _of_parts(cls, item)
    if isinstance(item, (tuple, list)):
        return (_tag(cls), *[by_kind(part, _portrait) for part in item])
    if cls is dict:
        return (_tag(cls), *[by_kind(part, _portrait) for pair in item.items() for part in pair])
    if cls is FunctionType and is_constant(item):
        return (_tag(item),)
    if not _is_plain(cls):
        give_up("a draw from items of this class")
    parts = ()
    for name in each(names_in_order(item)):
        parts += (name, own(item, name))
    return _of_parts(cls, parts)


def _of_parts(cls, parts):
    portrait = (_tag(cls),)
    for part in each(parts):
        portrait += (by_kind(part, _portrait),)
    return portrait
