"""What sort of class something is, and who wrote it."""

import dataclasses
import sys
from enum import Enum, IntFlag
from types import SimpleNamespace
from typing import Any

import numpy as np

from cwm.compiler.reading.arrays import TypedArray

_TUPLE_METHODS = ("__eq__", "__ne__", "__hash__", "__iter__", "__len__", "__getitem__", "__getattribute__")

_HOOKS = ("__getattr__", "__getattribute__", "__new__", "__del__", "__get__")


class AttributeDict(dict[str, Any]):
    """What stands in for `dict` as the class of an object's `__dict__`. There is never an instance of it."""


def public_class(cls: type) -> type:
    """The class that CPython gives an object of one of the compiler's."""
    return np.ndarray if issubclass(cls, TypedArray) else dict if cls is AttributeDict else cls


def is_library(module: str) -> bool:
    package = module.partition(".")[0]
    return package in sys.stdlib_module_names or package in ("numpy", "scipy")


def is_own_class(cls: type) -> bool:
    """Whether a class was defined by the rules or by the prelude, and not by Python or a library."""
    if not is_library(cls.__module__):
        return True
    made_at_run_time = cls.__flags__ & 1 << 9
    return bool(made_at_run_time) and getattr(sys.modules.get(cls.__module__), cls.__name__, None) is not cls


def is_named_tuple(cls: type) -> bool:
    """Whether a class is a named tuple that is read, compared and hashed as any tuple is."""
    if not issubclass(cls, tuple) or not hasattr(cls, "_fields") or cls.__dictoffset__:
        return False
    return all(getattr(cls, name) is getattr(tuple, name) for name in _TUPLE_METHODS)


def is_equal_only_to_itself(cls: type) -> bool:
    return not any("__eq__" in vars(base) for base in cls.__mro__[:-1])


def is_own_method(cls: type, name: str) -> bool:
    """Whether the rules wrote a method of a class, and not Python or a library."""
    method = getattr(cls, name, None)
    code = getattr(getattr(method, "__wrapped__", method), "__code__", None)
    return code is not None and code.co_filename != "<string>" and not is_library(str(method.__module__))


def is_generated(method: Any) -> bool:
    """Whether a method was written by `dataclass`."""
    method = getattr(method, "__wrapped__", method)
    return getattr(getattr(method, "__code__", None), "co_filename", None) == "<string>"


def is_plain_class(cls: type) -> bool:
    """Whether a class keeps all its state in attributes, and reaches them in the usual way."""
    if issubclass(cls, Enum):
        return not issubclass(cls, IntFlag | float | tuple)
    if cls is SimpleNamespace:
        return True
    if is_own_method(cls, "__setattr__") or (dataclasses.is_dataclass(cls) and _has_odd_fields(cls)):
        return False
    bases = [base for base in cls.__mro__[:-1] if base.__module__ not in ("abc", "typing")]
    return bool(bases) and all(
        is_own_class(base)
        and vars(base).keys().isdisjoint(_HOOKS)
        and not any(is_own_method(type(found), "__set__") for found in vars(base).values())
        for base in bases
    )


def _has_odd_fields(cls: Any) -> bool:
    """Whether a dataclass sets a field through a property, or is compared or hashed by others than it marks."""
    fields = dataclasses.fields(cls)
    for name in ("__eq__", "__lt__", "__hash__"):
        base = next(base for base in cls.__mro__ if name in vars(base))
        if is_generated(vars(base)[name]) and dataclasses.fields(base) != fields:
            return True
    return any(field.hash is not None or _is_set_by_property(cls, field) for field in fields)


def _is_set_by_property(cls: type, field: dataclasses.Field[Any]) -> bool:
    return field.init and isinstance(getattr(cls, field.name, None), property)
