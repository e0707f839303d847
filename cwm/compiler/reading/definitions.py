"""From function objects to their syntax trees, and what is known of a tree before it is compiled."""

import ast
import dis
import linecache
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from types import CodeType, FunctionType
from typing import Any, TypeAlias

from cwm.compiler.errors import Unsupported
from cwm.compiler.reading.classes import is_library
from cwm.compiler.reading.memos import drop_memos

Comprehension: TypeAlias = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Function: TypeAlias = ast.FunctionDef | ast.Lambda

#: The weight of code that holds a loop, which is never copied by unrolling.
HEAVY = 10_000
_CALL_WEIGHT = 12
_PRELUDE = "cwm.compiler.prelude"


@dataclass(frozen=True, eq=False)
class Definition:
    """A function, lambda or comprehension."""

    node: Function | Comprehension
    #: Whether it belongs to the prelude, and so may use intrinsics.
    in_prelude: bool

    @cached_property
    def parts(self) -> list[ast.AST]:
        """The nodes that run in its own scope."""
        if isinstance(self.node, Comprehension):
            return list(_own([loop.target for loop in self.node.generators]))
        return list(_own(self.node.body if isinstance(self.node.body, list) else [self.node.body]))

    @cached_property
    def locals(self) -> frozenset[str]:
        names: set[str | None] = set()
        foreign: set[str] = set()
        if isinstance(self.node, Function):
            parameters = ast.iter_child_nodes(self.node.args)
            names.update(part.arg for part in parameters if isinstance(part, ast.arg))
        for part in self.parts:
            match part:
                case ast.Name(name, ast.Store() | ast.Del()) | ast.FunctionDef(name) | ast.ClassDef(name):
                    names.add(name)
                case ast.MatchAs() | ast.MatchStar() | ast.ExceptHandler():
                    names.add(part.name)
                case ast.MatchMapping():
                    names.add(part.rest)
                case ast.alias():
                    names.add(part.asname or part.name.partition(".")[0])
                case ast.Global() | ast.Nonlocal():
                    foreign.update(part.names)
                case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                    walruses = (inner for inner in ast.walk(part) if isinstance(inner, ast.NamedExpr))
                    names.update(walrus.target.id for walrus in walruses)
        return frozenset(name for name in names - foreign if name)

    @cached_property
    def globals(self) -> frozenset[str]:
        return frozenset(name for part in self.parts if isinstance(part, ast.Global) for name in part.names)

    @cached_property
    def free(self) -> list[str]:
        """The names that it, or anything defined in it, may take from outside."""
        return sorted({part.id for part in ast.walk(self.node) if isinstance(part, ast.Name)} - self.locals)

    @cached_property
    def rebinds(self) -> frozenset[str]:
        """The names that it, or anything defined in it, declares nonlocal."""
        declared = (part.names for part in ast.walk(self.node) if isinstance(part, ast.Nonlocal))
        return frozenset(name for names in declared for name in names)

    @cached_property
    def is_generator(self) -> bool:
        return any(isinstance(part, ast.Yield | ast.YieldFrom) for part in self.parts)

    @cached_property
    def weight(self) -> int:
        return measure(self.node)[0]


@lru_cache(maxsize=4096)
def measure(*nodes: ast.AST) -> tuple[int, int]:
    """Roughly how much code some nodes make, and how many times they yield."""
    weight = yields = 0
    for part in (part for node in nodes for part in ast.walk(node)):
        if isinstance(part, ast.For | ast.While | ast.comprehension | ast.YieldFrom):
            weight += HEAVY
        weight += _CALL_WEIGHT if isinstance(part, ast.Call) else isinstance(part, ast.expr)
        yields += isinstance(part, ast.Yield)
    return weight, yields


@lru_cache(maxsize=4096)
def define(node: Function | Comprehension, in_prelude: bool) -> Definition:
    return Definition(node, in_prelude)


@lru_cache(maxsize=1024)
def definition_of(function: FunctionType) -> Definition:
    """The definition behind a function object, found by the position of its code."""
    code, module = function.__code__, str(function.__globals__.get("__name__"))
    if not is_library(module):
        in_prelude = module.startswith(_PRELUDE)
        index = _prelude(code.co_filename) if in_prelude else _index(text_of(code.co_filename))
        found = index.get((code.co_firstlineno, code.co_name), [])
        if len(found) > 1:  # lambdas on one line
            found = [node for node in found if isinstance(node, ast.Lambda) and _spans(code, node.body)]
        if len(found) == 1:
            return define(found[0], in_prelude)
    raise Unsupported(f"a call of {function.__qualname__}")


def text_of(filename: str) -> str:
    return "".join(linecache.getlines(filename))


@lru_cache(maxsize=256)
def folded_sets(function: FunctionType) -> dict[dis.Positions, tuple[frozenset[Any], bool]]:
    """By position, the frozensets that CPython has made of displays, and whether a set is then made of each."""
    found, codes = {}, [function.__code__]
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        for load, after in pairwise(dis.get_instructions(code)):
            if isinstance(load.argval, frozenset):
                if load.positions is None or load.positions.col_offset is None:
                    raise Unsupported("a set display in code that has no columns")
                found[load.positions] = load.argval, after.opname == "SET_UPDATE"
    return found


def _own(nodes: list[Any]) -> Iterator[ast.AST]:
    for node in nodes:
        yield node
        if not isinstance(node, Function | Comprehension | ast.ClassDef):
            yield from _own(list(ast.iter_child_nodes(node)))


def _spans(code: CodeType, body: ast.expr) -> bool:
    """Whether a lambda's code runs over just this body."""
    marks = [(a, c, b, d) for a, b, c, d in code.co_positions() if a and b and c is not None and d]
    return bool(marks) and (
        min(mark[:2] for mark in marks) >= (body.lineno, body.col_offset)
        and max(mark[2:] for mark in marks) <= (body.end_lineno, body.end_col_offset)
    )


@cache
def _prelude(filename: str) -> dict[tuple[int, str], list[Function]]:
    return _index(text_of(filename))


@lru_cache(maxsize=32)
def _index(text: str) -> dict[tuple[int, str], list[Function]]:
    index: dict[tuple[int, str], list[Function]] = {}
    drop_memos(tree := ast.parse(text))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            line = min(part.lineno for part in [node, *node.decorator_list])  # type: ignore[attr-defined]
            index.setdefault((line, node.name), []).append(node)
        elif isinstance(node, ast.Lambda):
            index.setdefault((node.lineno, "<lambda>"), []).append(node)
    return index
