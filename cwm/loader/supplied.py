"""Names that models use without importing them."""

import ast
import symtable
import typing
from importlib import import_module
from typing import Any

# Names that models use without importing them, and the modules that have them.
_LIBRARIES = """
    abc array bisect collections copy dataclasses enum fractions functools heapq itertools json math operator
    random re statistics string sys time typing
"""


_MEMBERS = {
    "typing": " ".join(name for name in typing.__all__ if name[0].isupper()),
    "collections": "Counter OrderedDict defaultdict deque namedtuple",
    "copy": "deepcopy",
    "dataclasses": "asdict astuple dataclass field",
    "enum": "Enum IntEnum auto",
    "fractions": "Fraction",
    "functools": "cache cached_property lru_cache partial reduce",
    "itertools": "accumulate chain combinations groupby islice permutations product zip_longest",
    "operator": "attrgetter itemgetter",
}


_HOMES = {name: home for home, names in _MEMBERS.items() for name in names.split()}


def missing_names(code: str, tree: ast.Module) -> dict[str, Any]:
    """The well-known names that are read as globals, and that nothing binds there."""
    read, bound, scopes = set[str](), set[str](), [symtable.symtable(code, "", "exec")]
    for scope in scopes:
        scopes += scope.get_children()
        for symbol in scope.get_symbols():
            if scope is scopes[0] or symbol.is_global():
                (bound if symbol.is_assigned() or symbol.is_imported() else read).add(symbol.get_name())
    for node in tree.body:
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            bound.update(_MEMBERS.get(node.module or "", "").split())
    found: dict[str, Any] = {}
    for name in sorted(read - bound):
        if name in _LIBRARIES.split():
            found[name] = import_module(name)
        elif name in _HOMES:
            found[name] = getattr(import_module(_HOMES[name]), name)
    return found
