"""Lists, tuples, sets and dicts that are written out."""

import ast
import dis
from collections.abc import Callable

from cwm.compiler.emitting import heap
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.inference.values import Const, Dyn, Operand, Pack, exploded, pack
from cwm.compiler.operations import attributes, iteration
from cwm.compiler.prelude import core, mappings, sets
from cwm.compiler.reading.definitions import folded_sets

#: The longest constant tuple whose items are held apart when it is starred.
_MOST_SPLICED = 32


def searched(c: Emitter, node: ast.expr) -> Operand:
    """An expression that is only searched or iterated, so that a display need not be built."""
    return sequence(c, tuple, node.elts) if isinstance(node, ast.List) else c.evaluate(node)


def sequence(c: Emitter, cls: type, nodes: list[ast.expr]) -> Operand:
    if not any(isinstance(node, ast.Starred) for node in nodes):
        items = [c.evaluate(node) for node in nodes]
        return pack(items) if cls is tuple else heap.sequence_of(c, list, items)

    def piece(node: ast.expr) -> Operand:
        value = unstarred(c, node)
        return c.run(tuple, value) if isinstance(node, ast.Starred) else pack([value])

    pieces = tuple(map(piece, nodes))
    runs = [
        run
        for one in pieces
        if not isinstance(one, Dyn) and isinstance(run := exploded(one, _MOST_SPLICED), Pack)
    ]
    if cls is tuple and len(runs) == len(pieces):
        return pack(item for run in runs for item in run.items)
    return c.run(core.concatenate, Const(cls), Pack(tuple, pieces))


def unstarred(c: Emitter, node: ast.expr) -> Operand:
    return c.evaluate(node.value if isinstance(node, ast.Starred) else node)


def members(c: Emitter, node: ast.Set) -> Operand:
    """Where CPython's compiler has made a frozenset of a display, that decides the order."""
    position = dis.Positions(node.lineno, node.end_lineno, node.col_offset, node.end_col_offset)
    if folded := folded_sets(c.frame.scope.function).get(position):
        constant, copied = folded
        return c.run(set, Const(constant)) if copied else Const(constant)
    if not any(isinstance(part, ast.Starred) for part in node.elts):
        return c.run(sets.display, pack(c.evaluate(part) for part in node.elts))
    made = c.run(set)
    for part in node.elts:
        attributes.send(c, made, "update" if isinstance(part, ast.Starred) else "add", unstarred(c, part))
    return made


def entries(c: Emitter, node: ast.Dict, add: Callable[[Operand, Operand], None]) -> None:
    for key, value in zip(node.keys, node.values, strict=True):
        if key:
            add(c.evaluate(key), c.evaluate(value))
        else:
            iteration.pairs(c, c.run(mappings.entries, c.evaluate(value)), add, 20)
