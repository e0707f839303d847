"""Which of a module's functions can reach a source of randomness or a clock, going by its text."""

import ast
from collections.abc import Mapping

_UNSTEADY_LIBRARIES = ("random", "secrets", "time", "datetime", "uuid")
#: The methods of a random generator, whatever its name, and others whose answers vary.
_DRAWING_METHODS = {
    *("random", "shuffle", "choice", "choices", "sample", "randint", "randrange", "getrandbits", "uniform"),
    *("integers", "permutation", "rand", "default_rng", "urandom", "cache_info"),
}


def drawing_functions(tree: ast.Module, callees: Mapping[str, str]) -> dict[str, int]:
    """The functions that can reach such a source by name, each with the line where it is used.

    `callees` has functions from outside the tree, each with one in it that it calls.
    """
    bound = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and type(node.ctx) is ast.Store}
    bound |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    sources = ({"random", "time"} - bound) | {
        alias.asname or alias.name
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
        if (getattr(node, "module", None) or alias.name).rpartition(".")[2] in _UNSTEADY_LIBRARIES
    }
    uses = {function: {callee} for function, callee in callees.items()}
    drawing: dict[str, int] = {}
    for definition in ast.walk(tree):
        if isinstance(definition, ast.FunctionDef | ast.ClassDef):
            uses.setdefault(definition.name, set()).update(names_in(definition))
            for node in ast.walk(definition):
                if _draws(node, sources):
                    drawing.setdefault(definition.name, getattr(node, "lineno", 0))
        elif isinstance(definition, ast.alias) and definition.asname:
            uses.setdefault(definition.asname, set()).add(definition.name)
    while callers := {
        function: drawing[min(called)]
        for function, names in uses.items()
        if function not in drawing and (called := drawing.keys() & names)
    }:
        drawing |= callers
    return drawing


def names_in(tree: ast.AST) -> set[str]:
    """The names that some code may find in a file: its own, or one that it imports."""
    fields = {ast.Name: "id", ast.Attribute: "attr", ast.alias: "name"}
    return {getattr(node, fields[type(node)]) for node in ast.walk(tree) if type(node) in fields}


def _draws(node: ast.AST, sources: set[str]) -> bool:
    match node:
        case ast.Name(name):
            return name in sources
        case ast.Call(ast.Attribute(_, method)):
            return method in _DRAWING_METHODS
        case ast.Call(ast.Name("__import__"), [ast.Constant(library), *_]):
            return library in _UNSTEADY_LIBRARIES
    return False
