"""Calling a class."""

import dataclasses
import inspect
import sys
from collections.abc import Hashable
from enum import Enum, EnumMeta
from types import SimpleNamespace
from typing import Any, is_typeddict

from cwm.compiler.calling import parameters
from cwm.compiler.emitting import flow, variables
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.values import NONE, Const, Operand, Pack
from cwm.compiler.operations import attributes, instances, sameness
from cwm.compiler.operations.folding import known
from cwm.compiler.prelude import classes
from cwm.compiler.reading.classes import is_generated, is_named_tuple, is_plain_class

#: From Python 3.14 on, a signature evaluates annotations unless it is asked for them as text.
_UNEVALUATED: dict[str, Any] = {"annotation_format": 4} if sys.version_info >= (3, 14) else {}


def construct(c: Emitter, cls: type, arguments: list[Operand], keywords: dict[str, Operand]) -> Operand:
    if cls is SimpleNamespace and not arguments:
        return instances.new(c, cls, keywords)
    if is_typeddict(cls):
        return c.call(Const(dict), arguments, keywords)
    if isinstance(cls, EnumMeta) and is_plain_class(cls) and cls._missing_.__module__ == "enum":  # type: ignore[attr-defined]
        return c.call(Const(classes.member), [Const(tuple(cls)), *arguments], keywords)
    if is_named_tuple(cls) and cls.__new__.__module__.startswith("namedtuple_"):
        return _named_tuple(c, cls, _given(c, cls.__new__, arguments, keywords))
    if not is_plain_class(cls) or inspect.isabstract(cls) or type(cls).__call__ is not type.__call__:
        raise Unsupported(f"a call of {cls.__name__}")
    start = inspect.getattr_static(cls, "__init__")
    generated = is_generated(start)
    fields = _dataclass_fields(c, cls, _given(c, start, arguments, keywords)) if generated else {}
    made = instances.new(c, cls, fields)
    if not generated:
        result = c.call(attributes.method(c, made, "__init__"), arguments, keywords)
        flow.require(c, sameness.identical(c, result, NONE), Exception)
    elif hasattr(cls, "__post_init__"):
        attributes.send(c, made, "__post_init__")
    return made


def blank(c: Emitter, cls: Operand, /) -> Operand:
    """What `object.__new__` gives."""
    if (
        not is_plain_class(made := known(cls))
        or inspect.isabstract(made)
        or issubclass(made, Enum | SimpleNamespace)
    ):
        raise Unsupported("this use of __new__")
    return instances.new(c, made, {})


def _given(
    c: Emitter, method: Any, arguments: list[Operand], keywords: dict[str, Operand]
) -> dict[str, Operand]:
    """Match arguments to the parameters of a method that has no source."""
    signature = inspect.signature(method, **_UNEVALUATED)
    arguments = parameters.spread(c, arguments, len(signature.parameters) - 1 - len(keywords))
    try:
        return dict(list(signature.bind(None, *arguments, **keywords).arguments.items())[1:])
    except TypeError:
        c.give_up()


def _named_tuple(c: Emitter, cls: Any, given: dict[str, Operand]) -> Operand:
    defaults = {name: variables.default(c, name, thing) for name, thing in cls._field_defaults.items()}
    return Pack(cls, tuple((defaults | given)[name] for name in cls._fields))


def _dataclass_fields(c: Emitter, cls: Any, given: dict[str, Operand]) -> dict[Hashable, Operand]:
    if "__dataclass_fields__" not in vars(cls) or len(dataclasses.fields(cls)) < len(given):
        raise Unsupported(f"the way in which {cls.__name__} is initialised")
    fields: dict[Hashable, Operand] = {}
    for field in dataclasses.fields(cls):
        if field.name in given:
            fields[field.name] = given[field.name]
        elif field.default_factory is not dataclasses.MISSING:
            fields[field.name] = c.run(field.default_factory)
        elif field.default is not dataclasses.MISSING and (field.init or not cls.__dictoffset__):
            fields[field.name] = variables.default(c, field.name, field.default)
    return fields
