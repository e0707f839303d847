"""What is assigned to."""

import ast

from cwm.compiler.emitting import variables
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.inference.values import Operand
from cwm.compiler.operations import attributes, iteration, subscripts


def assign(c: Emitter, target: ast.expr, value: Operand) -> None:
    match target:
        case ast.Name(name):
            variables.bind(c, name, value)
        case ast.Tuple(parts) | ast.List(parts):
            star = next((index for index, part in enumerate(parts) if isinstance(part, ast.Starred)), None)
            for part, item in zip(parts, iteration.unpack(c, value, len(parts), star), strict=True):
                assign(c, part.value if isinstance(part, ast.Starred) else part, item)
        case ast.Subscript(container, key):
            subscripts.set_item(c, c.evaluate(container), c.evaluate(key), value)
        case ast.Attribute(owner, name):
            attributes.set_attribute(c, c.evaluate(owner), name, value)
