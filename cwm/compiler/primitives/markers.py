"""Decorators that tell the compiler what a part of the prelude stands for, and how to compile it."""

from collections.abc import Callable
from typing import Any

#: For each built-in class, the class whose methods stand in for its own.
MODELS: dict[type, type] = {}
#: For each built-in or library function, the function that is compiled in its place.
REPLACEMENTS: dict[Any, Callable[..., Any]] = {}


def models(*classes):
    def register(model):
        MODELS.update(dict.fromkeys(classes, model))
        return model

    return register


def replaces(*originals):
    def register(function):
        REPLACEMENTS.update(dict.fromkeys(originals, function))
        return function

    return register


def outlined(function):
    """Compile a function once for each sort of arguments. Nothing can catch what it raises."""
    function.outlined = True
    return function


def split(function):
    """Compile a function's body for each kind of its positional arguments, with IntEnums and such unwrapped."""
    function.split = True
    return function


def static(function):
    """Run a function in CPython while compiling. Its arguments must be constants."""
    function.static = True
    return function
