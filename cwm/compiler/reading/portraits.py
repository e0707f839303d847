"""An item that is drawn, as nested tuples that can be pooled, so that CPython can make it again and name it.

An int, a bool, None or a string is its own portrait. Any other is a tag, and then the portraits of its parts.
"""

from enum import Enum
from typing import Any

import numpy as np

from cwm.loader.tape import names_of

_TAGGED: dict[str, Any] = {}


def tag_of(thing: Any) -> str:
    """The tag of a class, or of a constant that has no parts."""
    _TAGGED[tag := f"#{id(thing)}"] = thing
    return tag


def name_of(portrait: Any) -> str:
    """What the outcome is called in which an item is drawn."""
    return names_of([_item(portrait)], may_merge=True)[0]


def _item(portrait: Any) -> Any:
    if type(portrait) is not tuple:
        return portrait
    cls, parts = _TAGGED[portrait[0]], [_item(part) for part in portrait[1:]]
    if not isinstance(cls, type):
        return cls
    if issubclass(cls, Enum):
        return cls[parts[0]]
    if issubclass(cls, tuple):
        return tuple.__new__(cls, parts)
    if issubclass(cls, np.generic):
        return np.array(parts[0], cls)[()]
    if cls in (float, list):
        return float(*parts) if cls is float else parts
    pairs = zip(parts[::2], parts[1::2], strict=True)
    if cls is dict:
        return dict(pairs)
    made = object.__new__(cls)
    for name, value in pairs:
        object.__setattr__(made, name, value)
    return made
