"""Filters without a branch, as in `[cell for cell in cells if not board[cell]]`.

No processor can predict which cells are free, and a wrong guess costs more than making an item that is not wanted.
So each item is pushed, and the list keeps its new length only if the condition holds.
"""

import ast
from collections.abc import Callable

from cwm.compiler.emitting import flow, heap, probes
from cwm.compiler.emitting.emitter import Emitter, Label, Unreachable
from cwm.compiler.inference.values import UNBOUND, Const, Dyn, Operand, class_of
from cwm.compiler.operations import operators
from cwm.compiler.syntax import conditions


def sift(
    c: Emitter,
    condition: ast.expr,
    item: ast.expr,
    target: Callable[[], Operand | None],
    done: Label,
    lines: tuple[int, ...] = (),
) -> None:
    """Go on where a condition holds, to code that pushes an item on a list; or do it all here, and go to `done`."""
    *earlier, last = _conjuncts(condition)
    for part in earlier:
        conditions.go_on_if(c, part, done)
    if isinstance(last, ast.BoolOp) or len(getattr(last, "ops", ())) > 1:
        conditions.go_on_if(c, last, done, lines)
        return
    holds = operators.truth(c, c.evaluate(last))
    if isinstance(holds, Dyn) and _is_harmless(c, item) and (items := target()):
        probes.mark_either(c, last, holds.ssa, lines)
        heap.push(c, items, c.evaluate(item), only_if=holds)
        flow.jump(c, done)
        raise Unreachable
    conditions.decide(c, last, holds, onward := Label(lines), done)
    flow.land(c, onward)


def changeable_list(c: Emitter, name: str) -> Operand | None:
    """The list in a variable, ready to be pushed on, if that cannot fail."""
    value = _value_of(c, name)
    if class_of(value) is not list or any(site.frozen or site.sealed for site in heap.sites(c, value)):
        return None
    heap.touch(c, value)
    return value


def _conjuncts(condition: ast.expr) -> list[ast.expr]:
    return (
        condition.values
        if isinstance(condition, ast.BoolOp) and isinstance(condition.op, ast.And)
        else [condition]
    )


def _is_harmless(c: Emitter, item: ast.expr) -> bool:
    """Whether an item is quick to make, and nothing shows if it is made for nothing."""
    if isinstance(item, ast.JoinedStr):
        return all(isinstance(part, ast.Constant) or _is_plain_field(c, part) for part in item.values)
    return _is_int(c, item) or _is_pooled_text(c, item)


def _is_plain_field(c: Emitter, part: ast.expr) -> bool:
    match part:
        case ast.FormattedValue(inner, -1, None):
            return _is_int(c, inner) or _is_pooled_text(c, inner)
    return False


def _is_int(c: Emitter, node: ast.expr) -> bool:
    match node:
        case ast.Constant(thing):
            return type(thing) is int
        case ast.Name(name):
            return class_of(_value_of(c, name)) is int
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult(), right):
            return _is_int(c, left) and _is_int(c, right)
    return False


def _is_pooled_text(c: Emitter, node: ast.expr) -> bool:
    if not isinstance(node, ast.Name) or class_of(value := _value_of(c, node.id)) is not str:
        return False
    return heap.sites(c, value) == {c.image.frozen_text}


def _value_of(c: Emitter, name: str) -> Operand:
    """What a name stands for, without emitting anything. It is UNBOUND if that is in doubt."""
    scope = c.frame.scope
    if owner := scope.owner(name):
        return c.env.get((owner.path, name), UNBOUND)
    is_global = name in scope.function.__globals__ and name not in scope.function.__code__.co_freevars
    return Const(scope.function.__globals__[name]) if is_global else UNBOUND
