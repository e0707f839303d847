"""Small edits to a syntax tree, each of which would undo a common slip."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from difflib import get_close_matches
from typing import Any, NamedTuple

_OPERATORS: dict[type[ast.AST], tuple[type[ast.AST], ...]] = {
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE, ast.Eq),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE, ast.Eq),
    ast.Eq: (ast.NotEq, ast.GtE, ast.LtE),
    ast.NotEq: (ast.Eq, ast.Gt, ast.Lt),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mod: (ast.FloorDiv,),
    ast.FloorDiv: (ast.Mod,),
    ast.BitOr: (ast.BitAnd,),
    ast.BitAnd: (ast.BitOr,),
}
_TWINS = {"min": "max", "any": "all", "combinations": "permutations"}
_TWINS |= {second: first for first, second in _TWINS.items()}


class Edit(NamedTuple):
    """Another node in the place of a parent's field, or of one item of that field."""

    line: int
    #: The index of the top-level statement that it is in.
    statement: int
    parent: ast.AST
    field: str
    item: int | None
    node: ast.AST

    @contextmanager
    def made(self) -> Iterator[None]:
        before = getattr(self.parent, self.field)
        after = (
            self.node if self.item is None else [*before[: self.item], self.node, *before[self.item + 1 :]]
        )
        setattr(self.parent, self.field, after)
        try:
            yield
        finally:
            setattr(self.parent, self.field, before)


def edits(tree: ast.Module, lines: set[int]) -> Iterator[Edit]:
    """The edits to the statements that start on some lines."""
    for index, top in enumerate(tree.body):
        names = sorted({node.id for node in ast.walk(top) if isinstance(node, ast.Name)})
        for parent, field, item, old in _places(top, top, lines):
            for new in [*_variants(old, names), *_variants_in_place(old, parent, field)]:
                node = ast.fix_missing_locations(ast.copy_location(new, old))
                yield Edit(old.lineno, index, parent, field, item, node)


def _places(
    parent: ast.AST, around: ast.stmt, lines: set[int]
) -> Iterator[tuple[ast.AST, str, int | None, Any]]:
    for field, value in ast.iter_fields(parent):
        for item, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if (
                isinstance(node, ast.AST)
                and field not in ("annotation", "returns")
                and vars(node).get("lineno") != 0
            ):
                statement = node if isinstance(node, ast.stmt) else around
                if isinstance(node, ast.expr | ast.stmt) and {statement.lineno, node.lineno} & lines:
                    yield parent, field, item, node
                yield from _places(node, statement, lines)


def _variants(node: ast.AST, names: list[str]) -> Iterator[ast.AST]:
    def but(**fields: Any) -> ast.AST:
        changed = copy(node)
        vars(changed).update(fields)
        return changed

    match node:
        case ast.Constant(bool(value)):
            yield but(value=not value)
        case ast.Constant(int(value) | float(value)):
            yield from (
                but(value=other)
                for other in dict.fromkeys((value + 1, value - 1, -value, 2 * value))
                if other != value
            )
        case ast.Compare(_, ops):
            for at, op in enumerate(ops):
                yield from (but(ops=[*ops[:at], other(), *ops[at + 1 :]]) for other in _OPERATORS[type(op)])
        case ast.BinOp(left, op, right):
            yield from (but(op=other()) for other in _OPERATORS.get(type(op), ()))
            yield from (copy(left), copy(right))
        case ast.BoolOp(op, values):
            yield from (but(op=other()) for other in _OPERATORS[type(op)])
            yield from (but(values=rest) if rest[1:] else copy(rest[0]) for rest in _without_one(values))
        case ast.UnaryOp(_, operand):
            yield copy(operand)
        case ast.IfExp(_, body, orelse):
            yield but(body=orelse, orelse=body)
        case ast.Name(name, ast.Load()):
            alike = get_close_matches(name, names, 3, 0.65)
            yield from (but(id=other) for other in (*alike, _TWINS.get(name, name)) if other != name)
        case ast.Attribute(_, name) if name in _TWINS:
            yield but(attr=_TWINS[name])
        case ast.Call(_, arguments, keywords):
            yield from (but(keywords=rest) for rest in _without_one(keywords))
            yield from [but(args=[*arguments[:-2], *arguments[:-3:-1]])] * (len(arguments) > 1)
        case ast.Dict(_, [first, second]):
            yield but(values=[second, first])
        case ast.Tuple(items, ast.Load()) | ast.List(items, ast.Load()) | ast.Set(items) if items[1:]:
            yield from (
                but(elts=rest) for rest in ([items[::-1]] if len(items) == 2 else _without_one(items))
            )
            yield from (but(elts=[*items, image]) for image in _missing_images(items))
        case ast.AugAssign(_, op):
            yield from (ast.Pass(), *(but(op=other()) for other in _OPERATORS.get(type(op), ())))
        case ast.Break() | ast.Continue():
            yield ast.Continue() if isinstance(node, ast.Break) else ast.Break()
        case ast.Assign([ast.Subscript() | ast.Attribute()]) | ast.Expr(ast.Call()):
            yield ast.Pass()


def _variants_in_place(node: Any, parent: ast.AST, field: str) -> Iterator[ast.AST]:
    """The edits that suit where a node stands: a condition that is not needed, or a bound that is off by one."""
    if field in ("test", "ifs") and not isinstance(parent, ast.While):
        yield from (ast.Constant(True), ast.Constant(False))
    in_range = field == "args" and getattr(getattr(parent, "func", None), "id", None) == "range"
    in_table = field == "values" and isinstance(parent, ast.Dict)
    if (in_range or in_table or field in ("lower", "upper", "slice")) and isinstance(
        node, ast.Name | ast.BinOp | ast.Call
    ):
        yield from (ast.BinOp(node, op, ast.Constant(1)) for op in (ast.Add(), ast.Sub()))


def _missing_images(items: list[ast.expr]) -> Iterator[ast.expr]:
    """For a list of directions, the mirror images that it lacks."""
    with suppress(ValueError, TypeError):
        steps = {(down, right) for down, right in map(ast.literal_eval, items)}
        images = {image for a, b in steps for image in ((-a, b), (a, -b), (-a, -b), (b, a))}
        for image in sorted(images - steps):
            yield ast.Tuple([ast.Constant(part) for part in image], ast.Load())


def _without_one(items: list[Any]) -> list[list[Any]]:
    return [items[:at] + items[at + 1 :] for at in range(len(items))]
