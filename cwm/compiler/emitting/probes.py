"""Probes: a byte for each outcome of a branch, and for each run of statements, in the module's own code."""

import ast
from collections.abc import Hashable, Sequence
from itertools import takewhile

from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.words import PROBE

_COMPOUND = ast.If | ast.For | ast.While | ast.Try | ast.Match | ast.With


def ends_run(statement: ast.stmt) -> bool:
    """Whether the next statement may fail to run, short of an exception that nothing catches."""
    yields = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Yield | ast.YieldFrom)
    return yields or isinstance(statement, _COMPOUND | ast.Return | ast.Raise | ast.Break | ast.Continue)


def first_run(statements: Sequence[ast.stmt]) -> tuple[int, ...]:
    """The lines that run whenever a block does."""
    count = sum(1 for _ in takewhile(lambda statement: not ends_run(statement), statements))
    return tuple(statement.lineno for statement in statements[: count + 1])


def mark(c: Emitter, key: Hashable, lines: tuple[int, ...]) -> None:
    if probe := _probe(c, key, lines):
        c.store(1, probe, PROBE, "i8")


def mark_either(c: Emitter, node: ast.AST, holds: str, lines: tuple[int, ...]) -> None:
    """Mark the outcome of a test that has no branch. `lines` run if it holds."""
    yes, no = _probe(c, (node, True), lines), _probe(c, (node, False), ())
    if yes and no:
        c.store(1, c.op(f"select i1 {holds}, ptr {yes}, ptr {no}"), PROBE, "i8")


def _probe(c: Emitter, key: Hashable, lines: tuple[int, ...]) -> str | None:
    if (table := c.program.probes) is None or not c.program.owns(c.frame.scope):
        return None
    return f"getelementptr (i8, ptr @probes, i64 {table.setdefault(key, (len(table), lines))[0]})"
