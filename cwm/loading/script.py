"""Running a module's top level."""

import ast
import builtins
import linecache
import sys
import typing
import warnings
from importlib import import_module
from itertools import count
from types import ModuleType
from typing import Any

from cwm.contract.errors import Fault
from cwm.contract.trail import Trail
from cwm.loading.guard import Guard
from cwm.loading.source import code_in

# Names that models use without importing them, and the modules that have them.
_MODULES = (
    "bisect collections copy dataclasses enum functools heapq itertools json math operator random re typing"
)
_MEMBERS = {
    "typing": " ".join(name for name in typing.__all__ if name[0].isupper()),
    "collections": "Counter OrderedDict defaultdict deque namedtuple",
    "copy": "deepcopy",
    "dataclasses": "dataclass field",
    "enum": "Enum IntEnum auto",
    "functools": "lru_cache partial reduce",
    "itertools": "chain combinations permutations product",
}
_HOMES = {name: home for home, names in _MEMBERS.items() for name in names.split()}
_MARKS = "__cwm_ran__"
_serials = count(1)


class Script:
    """A module whose top level has run.

    If it is watched, each statement inside a function sets the byte of its line in `ran` as it starts.
    """

    def __init__(self, text: str, trail: Trail, caller: int = 0) -> None:
        self.code = code_in(text)
        self.module = ModuleType(f"cwm_rules_{next(_serials)}")
        self.guard = Guard(f"<{self.module.__name__}>.py", trail, caller)
        lines = [line + "\n" for line in self.code.split("\n")]
        linecache.cache[self.guard.filename] = (len(self.code), None, lines, self.guard.filename)
        sys.modules[self.module.__name__] = self.module  # dataclasses and enums look themselves up there
        self.ran = bytearray(len(lines) + 1)
        try:
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(self.code)
                marked = _Marker().visit(ast.parse(self.code)) if caller else self.tree
                program = compile(marked, self.guard.filename, "exec", dont_inherit=True)
        except SyntaxError as error:
            raise Fault(
                "import", "load", f"fails with a syntax error: {error.msg}", line=error.lineno
            ) from None
        except (ValueError, RecursionError, MemoryError) as error:
            raise Fault("import", "load", f"fails: Python cannot parse the file ({error})") from None
        #: The names that the module uses without importing them.
        self.supplied = _missing_names(self.tree)
        self.namespace.update(self.supplied, **{_MARKS: self.ran})
        try:
            self.guard.call("import", exec, program, self.namespace)
        except Fault as fault:
            fault.kind = "load"
            raise

    @property
    def namespace(self) -> dict[str, Any]:
        return vars(self.module)


def _missing_names(tree: ast.Module) -> dict[str, Any]:
    """The well-known names that are read and bound nowhere."""
    read, bound = set(), set(dir(builtins))
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, ast.Load()):
                read.add(name)
            case ast.Name(name) | ast.arg(name) | ast.FunctionDef(name) | ast.ClassDef(name):
                bound.add(name)
            case ast.alias(name, alias):
                bound.add(alias or name.partition(".")[0])
            case ast.ImportFrom(home, [ast.alias("*")]):
                bound.update(_MEMBERS.get(home or "", "").split())
    found: dict[str, Any] = {}
    for name in sorted(read - bound):
        if name in _MODULES.split():
            found[name] = import_module(name)
        elif name in _HOMES:
            found[name] = getattr(import_module(_HOMES[name]), name)
    return found


def is_marked(statement: ast.stmt) -> bool:
    """Whether a statement inside a function does anything that could be said to run."""
    inert = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return not inert and not isinstance(statement, ast.Global | ast.Nonlocal | ast.Pass)


class _Marker(ast.NodeTransformer):
    def __init__(self) -> None:
        self.inside = False

    def visit(self, node: ast.AST) -> Any:
        marked = self.inside and isinstance(node, ast.stmt) and is_marked(node)
        outer = self.inside
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            self.inside = isinstance(node, ast.FunctionDef)
        self.generic_visit(node)
        self.inside = outer
        if not marked or not isinstance(node, ast.stmt):
            return node
        slot = ast.Subscript(ast.Name(_MARKS, ast.Load()), ast.Constant(node.lineno), ast.Store())
        mark = ast.copy_location(ast.Assign([slot], ast.Constant(1)), node)
        return [ast.fix_missing_locations(mark), node]
