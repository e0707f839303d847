"""Running a module's top level."""

import ast
import linecache
import symtable
import sys
import typing
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from itertools import count
from random import Random
from types import ModuleType
from typing import Any

from cwm.contract.errors import Fault
from cwm.contract.snapshot import Snapshot
from cwm.contract.trail import Trail
from cwm.dialects.guard import Guard
from cwm.dialects.source import code_in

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
_MARKS = "__cwm_ran__"
#: Python compiles text that is nested this deep, such as a long chain of `elif`, but not its tree.
_DEEPEST = 3000
CACHED = type(cache(len))
_serials = count(1)


class Script:
    """A module whose top level has run.

    If it is watched, each statement inside a function sets the byte of its line in `ran` as it starts.
    """

    def __init__(self, text: str, trail: Trail, side: int = 0) -> None:
        self.code = code_in(text)
        self.module = ModuleType(f"cwm_rules_{next(_serials)}")
        self.guard = Guard(f"<{self.module.__name__}>.py", trail, side)
        lines = [line + "\n" for line in self.code.split("\n")]
        linecache.cache[self.guard.filename] = (len(self.code), None, lines, self.guard.filename)
        sys.modules[self.module.__name__] = self.module  # dataclasses and enums look themselves up there
        self.ran = bytearray(len(lines) + 1)
        try:
            with warnings.catch_warnings(action="ignore"), _room_to_recurse(_DEEPEST):
                self.tree = ast.parse(self.code)
                marked = _marked(ast.parse(self.code)) if side else self.tree
                program = compile(marked, self.guard.filename, "exec", dont_inherit=True)
                #: The names that the module uses without importing them.
                self.supplied = _missing_names(self.code, self.tree)
        except SyntaxError as error:
            raise self.guard.fault(
                "import", "load", f"fails with a syntax error: {error.msg}", line=error.lineno
            ) from None
        except (ValueError, RecursionError, MemoryError) as error:
            reason = str(error) or "it is nested too deeply"
            raise self.guard.fault(
                "import", "load", f"fails: Python cannot parse the file ({reason})"
            ) from None
        self.namespace.update(self.supplied, **{_MARKS: self.ran})
        try:
            with _room_to_recurse(0):
                self.guard.call("import", exec, program, self.namespace)
        except Fault as fault:
            fault.kind = "load"
            raise
        if names := ", ".join(self.supplied):
            self.guard.notes.add(f"Used without being imported, and supplied here: {names}.")
        public = [value for name, value in self.namespace.items() if not name.startswith("__")]
        self._made, by_is = Snapshot(public).met, _compares_by_identity(self.tree)
        singular = (key for key, value in self._made.items() if by_is or not _has_equality(value))
        #: By id, a number for each object of the top level that the module might tell from an equal one.
        self.constants = {key: number for number, key in enumerate(singular)}
        self.generators = [value for value in self._made.values() if type(value) is Random]

    @property
    def namespace(self) -> dict[str, Any]:
        return vars(self.module)

    def forget(self) -> None:
        """Empty the module's `functools` caches, since a remembered answer hides the lines that made it."""
        for value in list(self.namespace.values()):
            if isinstance(value, CACHED):
                value.cache_clear()


def _has_equality(value: object) -> bool:
    return any("__eq__" in vars(base) for base in type(value).__mro__[:-1])


def _compares_by_identity(tree: ast.Module) -> bool:
    for node in ast.walk(tree):
        match node:
            case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.Constant()]):
                pass
            case ast.Compare(_, ops) if any(isinstance(op, ast.Is | ast.IsNot) for op in ops):
                return True
            case ast.Name("id", ast.Load()) | ast.Attribute(_, "is_" | "is_not"):
                return True
    return False


@contextmanager
def _room_to_recurse(levels: int) -> Iterator[None]:
    """Raise the recursion limit for a while. A module may leave it higher than it was, but never lower."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(before + levels)
    try:
        yield
    finally:
        sys.setrecursionlimit(max(before, sys.getrecursionlimit() - levels))


def _missing_names(code: str, tree: ast.Module) -> dict[str, Any]:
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


def is_marked(statement: ast.stmt) -> bool:
    """Whether a statement inside a function does anything that could be said to run."""
    inert = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return not inert and not isinstance(statement, ast.Global | ast.Nonlocal | ast.Pass)


def _marked(tree: ast.Module) -> ast.Module:
    """The tree, with a mark put before each statement that is inside a function."""
    waiting: list[tuple[ast.AST, bool]] = [(tree, False)]
    while waiting:
        node, inside = waiting.pop()
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            inside = isinstance(node, ast.FunctionDef)
        waiting += (
            (child, inside) for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)
        )
        for name in ("body", "orelse", "finalbody") if inside else ():
            if block := getattr(node, name, None):
                block[:] = [part for statement in block for part in _with_mark(statement)]
    return tree


def _with_mark(statement: ast.stmt) -> list[ast.stmt]:
    if not is_marked(statement):
        return [statement]
    slot = ast.Subscript(ast.Name(_MARKS, ast.Load()), ast.Constant(statement.lineno), ast.Store())
    mark = ast.copy_location(ast.Assign([slot], ast.Constant(1)), statement)
    return [ast.fix_missing_locations(mark), statement]
