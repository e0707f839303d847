"""A state is built anew for each step. This finds the code that could tell."""

import ast
import inspect
from collections.abc import Iterable
from enum import Enum, EnumMeta
from itertools import pairwise
from types import FunctionType
from typing import Any, NamedTuple

from cwm.compiler.errors import Unsupported
from cwm.compiler.reading.classes import is_generated, is_library
from cwm.compiler.reading.definitions import definition_of, text_of

#: The names through which it may show in which order an array's cells lie in memory.
_ORDER_NAMES = {
    "ravel",
    "reshape",
    "resize",
    "view",
    "flags",
    "strides",
    "base",
    "data",
    "ctypes",
    "nditer",
    "order",
}


class SourceTree(NamedTuple):
    tree: ast.AST
    names: dict[str, Any]
    is_own: bool


def code_of(functions: Iterable[Any], classes: Iterable[type], own_file: str) -> list[SourceTree]:
    """The code that handles states: the files of the rules, and the methods that a state's classes inherit."""
    methods = _unwrapped(part for cls in classes for base in cls.__mro__ for part in vars(base).values())
    entries = [*_unwrapped(functions), *(one for one in methods if one.__code__.co_filename == own_file)]
    homes = {one.__code__.co_filename: one.__globals__ for one in entries}
    found = [
        SourceTree(ast.parse(text_of(file)), names, own_file in ("", file)) for file, names in homes.items()
    ]
    for method in methods:
        is_written = not is_generated(method) and not is_library(str(method.__globals__.get("__name__")))
        if is_written and method.__code__.co_filename not in homes:
            found.append(SourceTree(definition_of(method).node, method.__globals__, False))
    return found


def require_no_identity(code: list[SourceTree]) -> None:
    """No code may ask whether part of a state is some particular object."""
    for tree, names, is_own in code:
        for node in ast.walk(tree):
            if use := _use_of_identity(node, names):
                place = f"line {getattr(node, 'lineno', 0)}:" if is_own else "outside the module,"
                raise Unsupported(f"{place} {use}")


def shows_order_of_cells(code: list[SourceTree]) -> bool:
    """Whether code might tell a transposed array from a copy of it that is laid out row by row."""
    nodes = (node for source in code for node in ast.walk(source.tree))
    return any(
        getattr(node, field, None) in _ORDER_NAMES for node in nodes for field in ("attr", "arg", "name")
    )


def _unwrapped(things: Iterable[Any]) -> list[FunctionType]:
    bare = (getattr(thing, "fget", getattr(thing, "__func__", thing)) for thing in things)
    return [
        function
        for thing in bare
        if isinstance(thing, FunctionType) and isinstance(function := inspect.unwrap(thing), FunctionType)
    ]


def _use_of_identity(node: ast.AST, names: dict[str, Any]) -> str | None:
    match node:
        case ast.Call(ast.Name("id")):
            return "a call of id"
        case ast.Compare(left, ops, others):
            unique = pairwise(_is_unique(side, names) for side in (left, *others))
            for op, pair in zip(ops, unique, strict=True):
                if isinstance(op, ast.Is | ast.IsNot) and not any(pair):
                    return "`is` on what may be part of a state"
    return None


def _is_unique(node: ast.expr, names: dict[str, Any]) -> bool:
    """Whether an expression gives something that is the same object as all that is equal to it."""
    match node:
        case ast.Constant(None | True | False) | ast.Call(ast.Name("type")) | ast.Attribute(attr="__class__"):
            return True
        case ast.Attribute(ast.Name(name)):
            return isinstance(names.get(name), EnumMeta)
        case ast.Name(name) if name in names:
            return isinstance(names[name], bool | Enum | type | None) or type(names[name]) is object
    return False
