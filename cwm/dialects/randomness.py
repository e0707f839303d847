"""Which of a module's functions can reach a source of randomness or a clock, going by its text."""

import ast
from collections.abc import Iterator, Mapping

_UNSTEADY_LIBRARIES = ("random", "secrets", "time", "datetime", "uuid")
#: The methods of a random generator, whatever its name, and others whose answers vary.
_DRAWING_METHODS = {
    *("random", "shuffle", "choice", "choices", "sample", "randint", "randrange", "getrandbits", "uniform"),
    *("integers", "permutation", "rand", "default_rng", "urandom", "cache_info", "randbytes", "triangular"),
    *("gauss", "normalvariate", "expovariate", "betavariate", "gammavariate", "binomialvariate"),
}
_NAME_FIELDS = {ast.Name: "id", ast.Attribute: "attr", ast.alias: "name"}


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
    if "*" in sources:
        sources |= _DRAWING_METHODS - bound
    uses = {function: {callee} for function, callee in callees.items()}
    drawing: dict[str, int] = {}
    for name, parts in _definitions(tree):
        uses.setdefault(name, set()).update(filter(None, map(_name_of, parts)))
        if line := next((getattr(part, "lineno", 0) for part in parts if _draws(part, sources)), None):
            drawing.setdefault(name, line)
    while callers := {
        function: drawing[min(called)]
        for function, names in uses.items()
        if function not in drawing and (called := drawing.keys() & names)
    }:
        drawing |= callers
    return drawing


def names_in(tree: ast.AST) -> set[str]:
    """The names that some code may find in a file: its own, or one that it imports."""
    return set(filter(None, map(_name_of, ast.walk(tree))))


def _name_of(node: ast.AST) -> str | None:
    return getattr(node, _NAME_FIELDS[type(node)]) if type(node) in _NAME_FIELDS else None


def _definitions(tree: ast.Module) -> Iterator[tuple[str, list[ast.AST]]]:
    """Each name that may lead to code, with the nodes that can run when it is used."""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name, list(ast.walk(node))
        elif isinstance(node, ast.alias) and node.asname:
            yield node.asname, [node]
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Attribute() as method):  # to use the name is to call it
                yield name, [ast.copy_location(ast.Call(method, [], []), method), *ast.walk(method)]
            case ast.Assign([target, *_], value) | ast.AnnAssign(target, _, ast.expr() as value):
                yield from ((name, _kept_for_later(value)) for name in names_in(target))


def _kept_for_later(value: ast.AST) -> list[ast.AST]:
    """A top-level value's parts, as in a table of functions. What it calls at once, on import, is left out."""
    parts, later = [value], list[ast.AST]()
    for part in parts:
        if isinstance(part, ast.Lambda):
            later += ast.walk(part)
        else:
            parts += (
                child for child in ast.iter_child_nodes(part) if child is not getattr(part, "func", None)
            )
    return [part for part in parts if not isinstance(part, ast.Call)] + later


def _draws(node: ast.AST, sources: set[str]) -> bool:
    match node:
        case ast.Name(name):
            return name in sources
        case ast.Call(ast.Attribute(_, method)):
            return method in _DRAWING_METHODS
        case ast.Call(ast.Name("__import__"), [ast.Constant(library), *_]):
            return library in _UNSTEADY_LIBRARIES
    return False
