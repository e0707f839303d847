"""Marks that interpreted code sets as it runs: what probes are to compiled code."""

import ast

#: The globals of marked code: a byte for each line, and the `__setitem__` of a byte for each half.
RAN, HALF = "__cwm_ran__", "__cwm_half__"


def is_marked(statement: ast.stmt) -> bool:
    """Whether a statement inside a function does anything that could be said to run."""
    inert = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return not inert and not isinstance(statement, ast.Global | ast.Nonlocal | ast.Pass)


def with_marks(tree: ast.Module, halves: bytearray) -> ast.Module:
    """The tree, with marks inside its functions. `halves` grows by a byte for each operand that may be skipped."""
    inner: list[ast.AST] = []
    waiting: list[tuple[ast.AST, bool]] = [(tree, False)]
    while waiting:
        node, inside = waiting.pop()
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            inside = isinstance(node, ast.FunctionDef)
        waiting += ((child, inside) for child in ast.iter_child_nodes(node))
        inner += [node] * inside
    for node in inner:
        if isinstance(node, ast.BoolOp):
            node.values[1:] = [_half(value, halves) for value in node.values[1:]]
        elif isinstance(node, ast.IfExp):
            node.body, node.orelse = _half(node.body, halves), _half(node.orelse, halves)
        for name in () if isinstance(node, ast.expr) else ("body", "orelse", "finalbody"):
            if block := getattr(node, name, None):
                block[:] = [part for statement in block for part in _with_mark(statement)]
    return tree


def _half(value: ast.expr, halves: bytearray) -> ast.expr:
    """`mark() or value`, which is the value."""
    index, one = ast.Constant(len(halves)), ast.Constant(1)
    halves.append(0)
    mark = ast.copy_location(ast.Call(ast.Name(HALF, ast.Load()), [index, one], []), value)
    return ast.copy_location(ast.BoolOp(ast.Or(), [ast.fix_missing_locations(mark), value]), value)


def _with_mark(statement: ast.stmt) -> list[ast.stmt]:
    if not is_marked(statement):
        return [statement]
    slot = ast.Subscript(ast.Name(RAN, ast.Load()), ast.Constant(statement.lineno), ast.Store())
    mark = ast.copy_location(ast.Assign([slot], ast.Constant(1)), statement)
    return [ast.fix_missing_locations(mark), statement]
