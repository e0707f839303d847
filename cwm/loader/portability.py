"""Whether a module's text gives the same rules when its user imports it, with nothing supplied by us."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from types import ModuleType
from typing import Any

from cwm.contract.errors import Fault
from cwm.contract.rules import RESAMPLE
from cwm.contract.trail import FUNCTIONS
from cwm.contract.values import plain
from cwm.loader.imports import is_skipped_on_import
from cwm.loader.randomness import draws_in, names_in, seeds_itself
from cwm.loader.replies import ALIAS_STAND_IN
from cwm.loader.script import Script

#: What holds a process's settings, and the calls that read those or its files.
_SETTINGS = {"environ", "getenv", "argv"}
_READERS = {
    *("open", "read_text", "read_bytes", "exists", "isfile", "is_file", "listdir", "glob"),
    *("parse_args", "parse_known_args", "ConfigParser", "dotenv_values", "loadtxt", "genfromtxt", "read_csv"),
}


def why_unportable(script: Script) -> str | None:
    """What plain Python would do otherwise, with the line."""
    if use := min(_uses_of_supplied_names(script), default=None):
        return f"{use[1]} is never imported, so plain Python raises NameError there (line {use[0]})."
    if ALIAS_STAND_IN in script.code:
        alias = script.code.partition(ALIAS_STAND_IN)[0].count("\n") + 1
        return (
            f"A `type` statement needs Python 3.12, so this Python cannot import the module (line {alias})."
        )
    if line := next(_draws_on_import(script), None):
        return f"It draws at random or reads a clock on import, so another import may give other rules (line {line})."
    if use := min(_uses_of_surroundings(script.tree), default=None):
        return f"It uses {use[1]}, which may give other rules in another process (line {use[0]})."
    return None


def _uses_of_surroundings(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """A worker has no environment and no files, so it sees only the rules that hold without them."""
    own = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    for node in _in_use(tree):
        match node:
            case ast.Attribute(_, name) | ast.alias(name) if name in _SETTINGS - own:
                yield node.lineno, name
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if name in _READERS - own:
                yield node.lineno, name
            case ast.keyword("key", ast.Name("hash" | "id" as name)):
                yield node.lineno, name


def _in_use(tree: ast.Module) -> list[ast.AST]:
    """Without the functions that neither the rules nor the top level lead to, such as a `main`."""
    unused = defaultdict[str, list[ast.AST]](list)  # several files may each have a function of one name
    for function in (top for top in tree.body if isinstance(top, ast.FunctionDef)):
        unused[function.name].append(function)
    nodes: list[ast.AST] = [
        top for top in tree.body if not isinstance(top, ast.FunctionDef) or top.name in FUNCTIONS
    ]
    for node in nodes:
        is_skipped = isinstance(node, ast.If) and is_skipped_on_import(node)
        nodes += node.orelse if isinstance(node, ast.If) and is_skipped else ast.iter_child_nodes(node)
        nodes += (function for name in _names_of(node) for function in unused.pop(name, ()))
    return nodes


def _uses_of_supplied_names(script: Script) -> Iterator[tuple[int, str]]:
    """Only those that Python works out."""
    annotates_lazily = "from __future__ import annotations" in script.code
    waiting: list[tuple[ast.AST, bool]] = [(script.tree, False)]
    for node, in_function in waiting:
        if isinstance(node, ast.Name) and node.id in script.supplied:
            yield node.lineno, node.id
        is_lazy = annotates_lazily or (in_function and isinstance(node, ast.AnnAssign))
        unread = [getattr(node, name, None) for name in ("annotation", "returns") if is_lazy]
        unread += node.body if isinstance(node, ast.If) and is_skipped_on_import(node) else []
        inside = isinstance(node, ast.FunctionDef) or (in_function and not isinstance(node, ast.ClassDef))
        waiting += ((child, inside) for child in ast.iter_child_nodes(node) if child not in unread)


def _draws_on_import(script: Script) -> Iterator[int]:
    """The lines at which the top level draws something that the rules may use."""
    tree, drawing = script.tree, script.drawing
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.Lambda))
    used = {name for node in functions if getattr(node, "name", "") != RESAMPLE for name in names_in(node)}
    is_made_once = script.owner is not None and not script.is_reset
    lines = [drawing["__init__"]] if is_made_once and "__init__" in drawing else []
    for statement in _bearing_on(used, tree):
        if draws_in(_run_on_import(statement), tree, drawing):
            lines.append(statement.lineno)
    if lines and not (seeds_itself(tree) and _imports_alike(script)):
        yield from sorted(lines)


def _bearing_on(used: set[str], tree: ast.Module) -> list[ast.stmt]:
    """The statements of the top level that may shape some names, by way of other names and other files too."""
    names = {top: {name for node in _run_on_import(top) for name in _names_of(node)} for top in tree.body}
    used = used.union(*(names[top] for top in tree.body if isinstance(top, ast.ClassDef)))
    while more := {name for each in names.values() if each & used for name in each} - used:
        used |= more
    return [top for top in tree.body if names[top] & used or isinstance(top, ast.FunctionDef | ast.Expr)]


def _names_of(node: ast.AST) -> list[str]:
    return [name for field in ("id", "attr", "name", "asname") if (name := getattr(node, field, None))]


def _run_on_import(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    later: list[Any] = [node.body] if isinstance(node, ast.Lambda) else []
    if isinstance(node, ast.FunctionDef) or (isinstance(node, ast.If) and is_skipped_on_import(node)):
        later = node.body
    for child in ast.iter_child_nodes(node):
        if child not in later:
            yield from _run_on_import(child)


def _imports_alike(script: Script) -> bool:
    """Whether new imports give the same globals. A draw of one bit gets through once in a million times."""

    def imported() -> Any:
        items = (item for module in script.imported_again().values() for item in vars(module).items())
        return [
            plain(value) for name, value in items if name[:2] != "__" and not isinstance(value, ModuleType)
        ]

    with suppress(Fault):
        first = imported()
        return all(imported() == first for _ in range(20))
    return False
