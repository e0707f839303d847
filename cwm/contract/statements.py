"""Counting the statements that some code runs, so that every version of Python gives the same count.

The events of a tracer differ by version: in the order of a statement's lines, in whether a comprehension is a call,
and in how the standard library is written. None of that is counted here.
"""

import ast
import linecache
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from inspect import CO_GENERATOR
from types import FrameType
from typing import Any, NamedTuple

#: What a call counts for, what one into the standard library or NumPy does, and each value that `deepcopy` copies.
_CALL, _LIBRARY_CALL, _COPIED = 2, 8, 18
#: The turns of a loop inside a statement, of which versions tell too differently for them to be counted.
_TURNS = 12
#: Until Python 3.12, these ran in frames of their own.
_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>")


class Statements:
    def __init__(self) -> None:
        #: By the name of a module: its statements that ran, and its calls of built-in functions and methods.
        self.run: Counter[str] = Counter()
        self.built_in_calls: Counter[str] = Counter()
        self.uses_numpy = False

    @contextmanager
    def counted(self) -> Iterator[None]:
        tracer, profiler = sys.gettrace(), sys.getprofile()
        sys.settrace(self._enter)
        sys.setprofile(self._profile)
        try:
            yield
        finally:
            sys.setprofile(profiler)
            sys.settrace(tracer)

    def _enter(self, frame: FrameType, event: str, _: Any) -> Any:
        home, name = _home(frame), frame.f_code.co_name
        if _is_opaque(frame):
            self.uses_numpy |= home.startswith("numpy")
            is_asked = frame.f_back and not _is_opaque(frame.f_back) and not name.startswith(("_", "<"))
            self.run[home] += (
                _COPIED if (home, name) == ("copy", "deepcopy") else _LIBRARY_CALL * bool(is_asked)
            )
            return None
        if home == __name__:
            return None
        if name in _COMPREHENSIONS:
            return None
        self.run[home] += _CALL * (not frame.f_code.co_flags & CO_GENERATOR)
        statements, last = _statements(frame.f_code.co_filename), None

        def on_line(frame: FrameType, event: str, _: Any) -> Any:
            """A lambda or a generator expression counts once for each value that it is asked for."""
            nonlocal last
            if event == "line" and (statement := statements.get(frame.f_lineno)) and statement is not last:
                self.run[home] += _CALL if name.startswith("<") else statement.weight
                last = statement
            return on_line

        return on_line

    def _profile(self, frame: FrameType, event: str, callee: Any) -> None:
        if event == "c_call" and not _is_opaque(frame):
            homes = type(getattr(callee, "__self__", None)).__module__, getattr(callee, "__module__", "")
            self.uses_numpy |= any(str(home).startswith("numpy") for home in homes)
            self.built_in_calls[_home(frame)] += 1


def _home(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _is_opaque(frame: FrameType) -> bool:
    """Whether it is the code of the standard library or NumPy, or what they generate."""
    package = _home(frame).partition(".")[0]
    return (
        package in sys.stdlib_module_names or package == "numpy" or not _statements(frame.f_code.co_filename)
    )


class _Statement(NamedTuple):
    weight: int


@cache
def _statements(filename: str) -> dict[int, _Statement]:
    """By line, the innermost statement that holds it."""
    found: dict[int, _Statement] = {}
    with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
        for node in ast.walk(ast.parse("".join(linecache.getlines(filename)))):
            if isinstance(node, ast.stmt):
                lines = range(node.lineno, (node.end_lineno or 0) + 1)
                found |= dict.fromkeys(lines, _Statement(1 + _TURNS * _hidden_loops(node)))
    return found


def _hidden_loops(statement: ast.stmt) -> int:
    """The loops of its comprehensions, and of generator expressions that pass over some values."""
    parts = (part for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr))
    nodes = (node for part in parts for node in ast.walk(part))
    return sum(
        len(node.generators)
        if not isinstance(node, ast.GeneratorExp)
        else any(each.ifs for each in node.generators)
        for node in nodes
        if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp)
    )
