"""Probes: a byte for each outcome of a branch, and for each run of statements, in the user's code."""

import ast
from collections.abc import Hashable, Sequence
from itertools import takewhile

from cwm.compiler.emit import PROBE, Emitter, Label
from cwm.compiler.values import Const, Value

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
    if (table := c.program.probes) is not None and not c.frame.scope.definition.trusted:
        _set(c, table.setdefault(key, (len(table), lines))[0])


def outcome(c: Emitter, node: ast.AST, condition: Value, yes: Label, no: Label) -> None:
    """The two probes of a branch lie side by side, so that setting one takes no branch itself."""
    if (table := c.program.probes) is None or c.frame.scope.definition.trusted:
        return
    index = table.setdefault((node, False), (len(table), no.lines))[0]
    table.setdefault((node, True), (len(table), yes.lines))
    if isinstance(condition, Const):
        _set(c, index + condition.value)
    else:
        _set(c, c.op(f"add nuw nsw i64 {c.op(f'zext i1 {c.raw(condition)} to i64')}, {index}"))


def _set(c: Emitter, index: int | str) -> None:
    c.store(1, c.op(f"getelementptr inbounds i8, ptr @probes, i64 {index}"), PROBE, "i8")
