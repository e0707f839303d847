"""Running a module's top level."""

import ast
import linecache
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count
from random import Random
from types import CodeType, ModuleType
from typing import Any

from cwm.contract.errors import Fault
from cwm.contract.snapshot import Snapshot
from cwm.contract.trail import FUNCTIONS, Trail
from cwm.loader.generators import Generator, replace_generators
from cwm.loader.guard import Guard
from cwm.loader.imports import Importer
from cwm.loader.marks import HALF, RAN, with_marks
from cwm.loader.origin import Origin
from cwm.loader.randomness import MOVING, drawing_functions
from cwm.loader.replies import code_in
from cwm.loader.set_order import ORDER, SetOrder, may_use_sets, with_order_watched
from cwm.loader.supplied import missing_names

_DELEGATE = "<class>"
#: Python compiles text that is nested this deep, such as a long chain of `elif`, but not its tree.
_DEEPEST = 3000
CACHED = type(cache(len))
_serials = count(1)


class Script:
    """A module whose top level has run, with the files that it imports.

    They count as one text, in which each file's lines follow those of the file before.
    If it is watched, each statement inside a function sets the byte of its line in `ran` as it starts,
    and each part of an expression that may be skipped sets a byte in `halves`.
    """

    def __init__(self, origin: Origin, trail: Trail, side: int = 0, set_order: int = 0) -> None:
        """`set_order` is a turn of SetOrder."""
        home, files, self.order = origin.home, origin.files, SetOrder(set_order)
        self._name, self._home = f"cwm_rules_{next(_serials)}", home
        self.guard = Guard(f"<{self._name}>.py", trail, side)
        self.code, self.tree = "", ast.Module([], [])
        #: The names that the module uses without importing them.
        self.supplied: dict[str, Any] = {}
        self._packages = {home: home.rpartition(".")[0]} | {file.module: file.package for file in files}
        #: By file, where its statements are in the tree.
        self._spans: dict[str, slice] = {}
        self.halves = bytearray()
        with warnings.catch_warnings(action="ignore"), _room_to_recurse(_DEEPEST):
            texts = {home: (code_in(origin.text or ""), 1)}
            texts |= {file.module: (code_in(file.text), file.first_line) for file in files}
            self._watches_sets = bool(side or set_order) and any(
                may_use_sets(code) for code, _ in texts.values()
            )
            self._programs = {name: [self._add(name, *text)] for name, text in texts.items()}
        lines = [line + "\n" for line in self.code.split("\n")]
        linecache.cache[self.guard.filename] = (len(self.code), None, lines, self.guard.filename)
        self.ran = bytearray(len(lines) + 1)
        #: By the name that each is imported under.
        self.modules: dict[str, ModuleType] = self.imported_again()
        #: What has the contract's functions, and where those are methods, their object.
        self.module: ModuleType = self.modules[home]
        self.owner: object = None
        self._make: Callable[[dict[str, Any]], object] | None = None
        self._methods: Mapping[str, str] = {}
        if names := ", ".join(self.supplied):
            self.guard.notes.add(f"Used without being imported, and supplied here: {names}.")
        self._take_stock()

    def imported_again(self) -> Any:
        """The modules of a new run of the same text."""
        watchers = {RAN: self.ran, HALF: self.halves.__setitem__, ORDER: self.order}
        return self._import(self._run, self._programs, watchers)

    def delegate(self, make: Callable[[dict[str, Any]], object], methods: Mapping[str, str]) -> None:
        """Take the contract's functions from the object that `make` gives, given the top level's names.

        `methods` has, by function, the method of the file that it stands for.
        """
        self._make, self._methods = make, methods
        self.owner, functions = self._import(_delegated, make, self.namespace)
        self.module = self.modules[_DELEGATE] = ModuleType(self._name)  # the file may use those names itself
        self.namespace.update(functions, owner=self.owner)
        self._take_stock()

    @property
    def drawing(self) -> dict[str, int]:
        """The functions that can reach a source of randomness or a clock, each with the line where it is used."""
        return drawing_functions(self.tree, self._globals(), self._methods, self.defines)

    @property
    def draws_in_play(self) -> int | None:
        """A line by which the start of a game or a move can reach a source of randomness."""
        return next(filter(None, map(self.drawing.get, MOVING)), None)

    @property
    def is_reset(self) -> bool:
        """Whether its object is reset for each game."""
        return "reset" in self._methods.values()

    def definition(self, function: str) -> int | None:
        """The line of a function's or a method's `def`, for a fault whose calls cannot be traced."""
        methods = [one for top in self.tree.body if isinstance(top, ast.ClassDef) for one in top.body]
        named = [one.lineno for one in (*methods, *self.tree.body) if getattr(one, "name", None) == function]
        return named[-1] if named else None

    def _import(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            with _room_to_recurse(0):
                return self.guard.call("import", function, *arguments)
        except Fault as fault:
            fault.kind = "load"
            raise

    def _take_stock(self) -> None:
        self._made, by_is = (
            Snapshot(value for _, value in self._globals()).met,
            _compares_by_identity(self.tree),
        )
        singular = (key for key, value in self._made.items() if by_is or not _has_equality(value))
        #: By id, a number for each object of the top level that the module might tell from an equal one.
        self.constants = {key: number for number, key in enumerate(singular)}
        stand_ins = (value for value in self._made.values() if isinstance(value, Generator))
        self.generators = [value.real for value in stand_ins if type(value.real) is Random]

    @property
    def namespace(self) -> dict[str, Any]:
        return vars(self.module)

    def copy(self, statements: list[CodeType], names: dict[str, Any]) -> dict[str, Any]:
        """The namespace of a new run, with this code for each statement of `tree`, and `names` in every file."""
        programs = {name: statements[span] for name, span in self._spans.items()}
        namespace: dict[str, Any] = vars(self._run(programs, names)[self._home])
        return _delegated(self._make, namespace)[1] if self._make else namespace

    def top_level(self, name: str) -> Any:
        """What one of its files has under a name, or None."""
        return dict(self._globals()).get(name)

    def defines(self, value: object) -> bool:
        """Whether a function, a class or an object's class is from one of its files."""
        return str(getattr(value, "__module__", None)).partition(".")[0] == self._name

    def forget(self) -> None:
        """Empty the module's `functools` caches, since a remembered answer hides the lines that made it."""
        for _, value in self._globals():
            if isinstance(value, CACHED):
                value.cache_clear()

    def _globals(self) -> list[tuple[str, Any]]:
        items = (item for module in self.modules.values() for item in vars(module).items())
        return [(name, value) for name, value in items if not name.startswith("__")]

    def _add(self, name: str, code: str, line: int) -> CodeType:
        """Compile a file as if it began at a line, and add it to the text and the tree."""
        code = "\n" * (line - 1) + code
        try:
            tree = ast.parse(code)
            marked = (
                with_marks(ast.parse(code), self.halves) if self.guard.side or self._watches_sets else tree
            )
            marked = with_order_watched(marked) if self._watches_sets else marked
            program = compile(marked, self.guard.filename, "exec", dont_inherit=True)
            self.supplied |= missing_names(code, tree)
        except SyntaxError as error:
            message = f"fails with a syntax error: {error.msg}"
            raise self.guard.fault("import", "load", message, line=error.lineno or line) from None
        except (ValueError, RecursionError, MemoryError) as error:
            message = f"fails: Python cannot parse the file ({str(error) or 'it is nested too deeply'})"
            raise self.guard.fault("import", "load", message) from None
        self.code += code[self.code.count("\n") :]
        self._spans[name] = slice(len(self.tree.body), len(self.tree.body) + len(tree.body))
        self.tree.body += tree.body
        return program

    def _run(self, programs: dict[str, list[CodeType]], names: dict[str, Any]) -> dict[str, ModuleType]:
        def run(name: str, module: ModuleType) -> None:
            vars(module).update(self.supplied | names)
            for program in programs[name]:
                exec(program, vars(module))

        importer = Importer(self._name, self._packages, run)
        importer.load(self._home)
        for name in programs:  # a file that only a function imports must be there to be watched and compiled
            with suppress(Exception, SystemExit):
                importer.load(name)
        if "random" in self.code:
            replace_generators(importer.modules.values())
        return importer.modules


def _delegated(
    make: Callable[[dict[str, Any]], object], namespace: dict[str, Any]
) -> tuple[Any, dict[str, Any]]:
    replace_generators([owner := make(namespace)])
    return owner, {name: getattr(owner, name) for name in FUNCTIONS if hasattr(owner, name)}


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
