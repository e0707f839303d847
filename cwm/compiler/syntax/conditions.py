"""Comparisons, `and`, `or` and `not`, as values or as branches."""

import ast
from collections.abc import Callable
from functools import partial

from cwm.compiler.emitting import flow, probes
from cwm.compiler.emitting.emitter import Emitter, Label
from cwm.compiler.inference.values import NONE, Const, Dyn, Operand
from cwm.compiler.operations import operators, sameness
from cwm.compiler.syntax import displays

OPERATORS = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv",
    ast.Mod: "mod", ast.Pow: "pow", ast.LShift: "lshift", ast.RShift: "rshift", ast.BitAnd: "and",
    ast.BitOr: "or", ast.BitXor: "xor", ast.MatMult: "matmul", ast.USub: "neg", ast.UAdd: "pos",
    ast.Invert: "invert", ast.Eq: "eq", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge",
}  # fmt: skip


def test(c: Emitter, node: ast.expr, yes: Label, no: Label) -> None:
    """Branch on an expression. Every path that does not give up ends at one of the labels."""

    def branch() -> None:
        match node:
            case ast.UnaryOp(ast.Not(), inner):
                test(c, inner, no, yes)
            case ast.BoolOp(op, [*others, last]):
                for part in others:
                    onward = Label()
                    test(c, part, *((onward, no) if isinstance(op, ast.And) else (yes, onward)))
                    flow.land(c, onward)
                test(c, last, yes, no)
            case ast.Compare(_, [_, _, *_]):
                last_link = _links(c, node, lambda link, value, onward: decide(c, link, value, onward, no))
                decide(c, node, last_link, yes, no)
            case _:
                decide(c, node, c.evaluate(node), yes, no)

    flow.attempt(c, branch)


def go_on_if(c: Emitter, node: ast.expr, otherwise: Label, lines: tuple[int, ...] = ()) -> None:
    """Go on where an expression is true, to code of which some lines are sure to run."""
    test(c, node, holds := Label(lines), otherwise)
    flow.land(c, holds)


def decide(c: Emitter, node: ast.AST, value: Operand, yes: Label, no: Label) -> None:
    """Branch on a value. The probe of each side also stands for the first statements there."""
    sides = Label(), Label()
    flow.fork(c, operators.truth(c, value), *sides)
    for taken, side, label in zip((True, False), sides, (yes, no), strict=True):
        flow.arm(c, side, label, partial(probes.mark, c, (node, taken), label.lines))


def _is_search(op: ast.cmpop) -> bool:
    return isinstance(op, ast.In | ast.NotIn)


def _compare(c: Emitter, op: ast.cmpop, left: Operand, right: Operand) -> Operand:
    if type(op) in OPERATORS:
        return operators.compare(c, OPERATORS[type(op)], left, right)
    if isinstance(op, ast.NotEq):
        return operators.unequal(c, left, right)
    found = operators.contains(c, right, left) if _is_search(op) else sameness.identical(c, left, right)
    return flow.negate(c, found) if isinstance(op, ast.NotIn | ast.IsNot) else found


def _links(c: Emitter, node: ast.Compare, check: Callable[[ast.expr, Operand, Label], None]) -> Operand:
    """Emit a chain of comparisons up to its last, whose value is given. `check` branches on the others."""
    left = c.evaluate(node.left)
    for op, link in zip(node.ops[:-1], node.comparators, strict=False):
        right = c.evaluate(link)
        check(link, _compare(c, op, left, right), onward := Label())
        flow.land(c, onward)
        left = c.evaluate(link) if isinstance(link, ast.Name) else right
    return _compare(c, node.ops[-1], left, c.evaluate(node.comparators[-1]))


def comparison(c: Emitter, node: ast.Compare) -> Operand:
    if len(node.ops) == 1:
        read = partial(displays.searched, c) if _is_search(node.ops[0]) else c.evaluate
        return _compare(c, node.ops[0], c.evaluate(node.left), read(node.comparators[0]))
    done = Label()

    def check(link: ast.expr, value: Operand, onward: Label) -> None:
        _settle(c, link, value, False, onward, done)

    return flow.meet(c, done, lambda: _links(c, node, check))


def short_circuit(c: Emitter, node: ast.BoolOp) -> Operand:
    done = Label()

    def operands() -> Operand:
        for part in node.values[:-1]:
            _settle(c, part, c.evaluate(part), isinstance(node.op, ast.Or), onward := Label(), done)
            flow.land(c, onward)
        return c.evaluate(node.values[-1])

    return flow.meet(c, done, operands)


def _settle(c: Emitter, node: ast.expr, value: Operand, decisive: bool, onward: Label, done: Label) -> None:
    """Make a value the result if its truth is the decisive one, and else go onward."""
    short = Label()
    decide(c, node, value, *((short, onward) if decisive else (onward, short)))

    def result() -> Operand:
        if not isinstance(value, Dyn):
            return value
        if value.type.llvm == "i1":
            return Const(decisive)
        return c.narrow(value, value.type.without(c.image.single(NONE))) if decisive else value

    flow.arm(c, short, done, result)
