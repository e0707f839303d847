"""Some of our files and all of ours that they import, as a single text that needs only the standard library."""

import ast
from importlib.resources import files


def bundle(*modules: str) -> str:
    """A file that is imported only inside a function is left out, unless it is among those named."""
    imports: set[str] = set()
    bodies: dict[str, str] = {}
    for module in modules:
        _add(module, imports, bodies)
    ordered = sorted(imports, key=lambda line: (line.startswith("from"), line))
    return "\n\n\n".join(["\n".join(["from __future__ import annotations\n", *ordered]), *bodies.values()])


def _add(module: str, imports: set[str], bodies: dict[str, str]) -> None:
    """Add a file after those that it imports."""
    package, _, name = module.rpartition(".")
    text = files(package).joinpath(f"{name}.py").read_text(encoding="utf-8")
    tree, lines = ast.parse(text), text.split("\n")
    heads = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    for head in heads:
        if not (home := _our_module(head)):
            imports.add(ast.unparse(head))
        elif home not in bodies:
            _add(home, imports, bodies)
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and _our_module(node):
            lines[node.lineno - 1] = " " * node.col_offset + "pass"
    bodies[module] = "\n".join([f"# {name}", *lines[heads[-1].end_lineno :]]).strip()


def _our_module(node: ast.Import | ast.ImportFrom) -> str | None:
    return node.module if isinstance(node, ast.ImportFrom) and str(node.module).startswith("cwm.") else None
