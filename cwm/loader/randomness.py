"""Which of a module's functions can reach a source of randomness or a clock, by the names that they use."""

import ast
import gc
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from logging import Logger
from types import CellType, FunctionType, MethodType, ModuleType
from typing import Any

from cwm.contract.snapshot import Snapshot

_UNSTEADY_LIBRARIES = ("random", "secrets", "time", "datetime", "uuid")
#: The methods of a random generator, whatever its name, and others whose answers vary.
_DRAWING_METHODS = {
    *("random", "shuffle", "choice", "choices", "sample", "randint", "randrange", "getrandbits", "uniform"),
    *("integers", "permutation", "rand", "default_rng", "urandom", "cache_info", "randbytes", "triangular"),
    *("gauss", "normalvariate", "expovariate", "betavariate", "gammavariate", "binomialvariate"),
}
_GENERATORS = {"seed", "Random", "SystemRandom", "default_rng", "RandomState", "PCG64"}
_CLOCKS = {
    "time",
    "time_ns",
    "perf_counter",
    "monotonic",
    "now",
    "today",
    "uuid1",
    "uuid4",
    "randbits",
    "getpid",
}
_UNSCRIPTED = {*_CLOCKS, "urandom", "cache_info", "MT19937", "Philox", "SFC64", "SeedSequence"}
#: The functions whose draws are moves of chance.
MOVING = ("initial_state", "initial_states", "get_initial_state", "apply_action")
_NAME_FIELDS = {ast.Name: "id", ast.Attribute: "attr", ast.alias: "name"}


def drawing_functions(
    tree: ast.Module,
    names: Iterable[tuple[str, Any]],
    callees: Mapping[str, str],
    defines: Callable[[Any], bool],
) -> dict[str, int]:
    """The functions that can reach such a source by name, each with the line where it is used.

    `names` has the globals after import, and `defines` says which values are the module's own.
    `callees` has functions from outside the tree, each with one in it that it calls.
    """
    sources, uses = (
        _sources(tree),
        defaultdict(set, {function: {callee} for function, callee in callees.items()}),
    )
    for name, value in names:
        for held in Snapshot([value], partial(_parts_of, defines)).met.values():
            if isinstance(held, FunctionType) and defines(held):
                uses[name].add(_title(held.__code__.co_name, held.__code__.co_firstlineno))
            elif callable(held) and not defines(held) and _is_unsteady(held):
                sources.add(name)
    drawing: dict[str, int] = {}
    for name, parts in _definitions(tree):
        uses[name].update(filter(None, map(_name_of, parts)))
        if line := next((getattr(part, "lineno", 0) for part in parts if _draws(part, sources)), None):
            drawing.setdefault(name, line)
    while callers := {
        function: drawing[min(called)]
        for function, names in uses.items()
        if function not in drawing and (called := drawing.keys() & names)
    }:
        drawing |= callers
    return drawing


def _sources(tree: ast.Module, libraries: Collection[str] = _UNSTEADY_LIBRARIES) -> set[str]:
    """The names under which some code has such libraries, or parts of them."""
    bound = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and type(node.ctx) is ast.Store}
    bound |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    return ({"random", "time"}.intersection(libraries) - bound) | {
        alias.asname or alias.name
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
        if (getattr(node, "module", None) or alias.name).rpartition(".")[2] in libraries
    }


def draws_in(nodes: Iterable[ast.AST], tree: ast.Module, drawing: Collection[str]) -> bool:
    """Whether any of some nodes is a call that draws, or that leads to one of the functions that can."""
    calls = [node for node in nodes if isinstance(node, ast.Call) and _name_of(node.func) not in _GENERATORS]
    sources = _sources(tree)
    unsteady = {*drawing, *_DRAWING_METHODS, *_CLOCKS, *sources}
    return any(_name_of(call.func) in unsteady or _is_from_a_library(call, sources) for call in calls)


def _is_from_a_library(call: ast.Call, sources: set[str]) -> bool:
    """As `np.random.normal()` is, whatever the function's own name."""
    return isinstance(call.func, ast.Attribute) and _name_of(call.func.value) in sources & {
        "random",
        "secrets",
    }


def unscripted_line(tree: ast.Module) -> int | None:
    """A line inside a function that reads a clock, or draws from a source that no tape can stand in for."""
    sources = _sources(tree) - _sources(tree, ("random",))
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.Lambda))
    for node in (part for function in functions for part in ast.walk(function)):
        is_source = isinstance(node, ast.Name) and node.id in {*sources, "__import__"}
        if is_source or (isinstance(node, ast.Call) and _name_of(node.func) in _UNSCRIPTED):
            return int(getattr(node, "lineno", 0))
    return None


def seeds_itself(tree: ast.Module) -> bool:
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return any(_name_of(call.func) in _GENERATORS and (call.args or call.keywords) for call in calls)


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
        elif isinstance(node, ast.Lambda):
            yield _title("<lambda>", node.lineno), list(ast.walk(node))
        elif isinstance(node, ast.alias) and node.asname:
            yield node.asname, [node]


def _title(name: str, line: int) -> str:
    return f"lambda {line}" if name == "<lambda>" else name


def _parts_of(defines: Callable[[Any], bool], value: Any) -> Iterable[Any] | None:
    """What a value holds that code may call without naming it. A method has to be named."""
    if isinstance(value, FunctionType):
        return [value.__defaults__, value.__kwdefaults__, *(value.__closure__ or ())]
    if isinstance(value, type) and defines(value):
        return [item for name, item in vars(value).items() if getattr(item, "__name__", None) != name]
    if isinstance(value, CellType | MethodType | partial | staticmethod | classmethod):
        return gc.get_referents(value)
    return None if isinstance(value, type | ModuleType | Logger) else ()


def _is_unsteady(function: Any) -> bool:
    owner = getattr(function, "__self__", None)
    home = str(getattr(function, "__module__", None) or getattr(owner, "__module__", ""))
    return getattr(function, "__name__", "") in _DRAWING_METHODS or home in _UNSTEADY_LIBRARIES


def _draws(node: ast.AST, sources: set[str]) -> bool:
    match node:
        case ast.Name(name):
            return name in sources
        case ast.Attribute(ast.Name("np" | "numpy"), "random"):
            return True
        case ast.Call(ast.Attribute(_, method)):
            return method in _DRAWING_METHODS or _is_from_a_library(node, sources)
        case ast.Call(ast.Name("__import__"), [ast.Constant(library), *_]):
            return library in _UNSTEADY_LIBRARIES
    return False
