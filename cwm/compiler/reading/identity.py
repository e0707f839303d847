"""Finding the code that asks whether two things are one object."""

import ast
import inspect
from collections.abc import Iterable
from enum import Enum, EnumMeta
from itertools import pairwise
from types import FunctionType
from typing import Any

from cwm.compiler.errors import Unsupported
from cwm.compiler.reading.definitions import text_of


def require_no_identity(functions: Iterable[Any], own_file: str) -> None:
    """A state is built anew for each step, so no code may ask whether part of it is some particular object."""
    unbound = (inspect.unwrap(getattr(function, "__func__", function)) for function in functions)
    homes = {f.__code__.co_filename: f.__globals__ for f in unbound if isinstance(f, FunctionType)}
    for filename, names in homes.items():
        for node in ast.walk(ast.parse(text_of(filename))):
            if use := _use_of_identity(node, names):
                place = f"line {node.lineno}:" if own_file in ("", filename) else "outside the module,"  # type: ignore[attr-defined]
                raise Unsupported(f"{place} {use}")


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
        case ast.Constant(None | True | False) | ast.Call(ast.Name("type")):
            return True
        case ast.Attribute(ast.Name(name)):
            return isinstance(names.get(name), EnumMeta)
        case ast.Name(name) if name in names:
            return isinstance(names[name], bool | Enum | type | None) or type(names[name]) is object
    return False
