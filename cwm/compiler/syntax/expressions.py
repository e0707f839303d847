"""Expressions."""

import __future__

import ast
import sys

from cwm.compiler.emitting import flow, variables
from cwm.compiler.emitting.emitter import Emitter, Label
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.values import NONE, Closure, Const, Operand, Pack, Scope, pack
from cwm.compiler.operations import attributes, operators, records, subscripts
from cwm.compiler.prelude import texts
from cwm.compiler.reading.definitions import Function, define
from cwm.compiler.syntax import call_sites, conditions, displays, generators, targets
from cwm.compiler.syntax.conditions import OPERATORS


def evaluate(c: Emitter, node: ast.expr) -> Operand:
    c.frame.node = node
    match node:
        case ast.Name(name):
            return variables.named(c, name)
        case ast.Constant(thing):
            return Const(thing)
        case ast.Call():
            return call_sites.call(c, node)
        case ast.Subscript(container, key):
            return subscripts.get_item(c, evaluate(c, container), evaluate(c, key))
        case ast.BinOp(left, op, right):
            return operators.binary(c, OPERATORS[type(op)], evaluate(c, left), evaluate(c, right))
        case ast.Compare():
            return conditions.comparison(c, node)
        case ast.Attribute(owner, name):
            return attributes.attribute(c, evaluate(c, owner), name)
        case ast.UnaryOp(ast.Not(), inner):
            return flow.negate(c, operators.truth(c, evaluate(c, inner)))
        case ast.UnaryOp(op, inner):
            return operators.unary(c, OPERATORS[type(op)], evaluate(c, inner))
        case ast.BoolOp():
            return conditions.short_circuit(c, node)
        case ast.IfExp(condition, then, otherwise):
            conditions.test(c, condition, yes := Label(), no := Label())
            return flow.either(c, yes, no, lambda: evaluate(c, then), lambda: evaluate(c, otherwise))
        case ast.Tuple(items) | ast.List(items):
            return displays.sequence(c, tuple if isinstance(node, ast.Tuple) else list, items)
        case ast.Set():
            return displays.members(c, node)
        case ast.Dict():
            return records.dictionary(c, lambda add: displays.entries(c, node, add))
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            return generators.comprehension(c, node)
        case ast.Slice(start, stop, step):
            return Pack(slice, tuple(evaluate(c, part) if part else NONE for part in (start, stop, step)))
        case ast.Lambda():
            return closure(c, node)
        case ast.NamedExpr(target, inner):
            targets.assign(c, target, value := evaluate(c, inner))
            return value
        case ast.JoinedStr(parts):
            return c.run(texts.joined, pack(evaluate(c, part) for part in parts))
        case ast.FormattedValue(inner, conversion, spec):
            value = evaluate(c, inner)
            if conversion != -1:
                value = c.run({"s": str, "r": repr, "a": ascii}[chr(conversion)], value)
            if spec:
                return c.run(format, value, evaluate(c, spec))
            return c.run(texts.piece, value)
        case ast.Yield(inner) if consumer := c.frame.consumer:
            consumer.take(evaluate(c, inner) if inner else NONE)
            return NONE
    raise Unsupported(f"this use of {ast.unparse(node).strip('(').split()[0]}")


def closure(c: Emitter, node: Function) -> Operand:
    outer, wanted = c.frame.scope, node.args
    scope = Scope(define(node, outer.definition.in_prelude), c.place(node), outer, outer.function)
    positional = wanted.posonlyargs + wanted.args
    optional = positional[len(positional) - len(wanted.defaults) :] + wanted.kwonlyargs
    for parameter, default in zip(optional, [*wanted.defaults, *wanted.kw_defaults], strict=True):
        if default:
            c.env[scope.path, parameter.arg] = evaluate(c, default)
    postponed = outer.function.__code__.co_flags & __future__.annotations.compiler_flag
    if isinstance(node, ast.FunctionDef) and not postponed and sys.version_info < (3, 14):
        annotations = [part.annotation for part in ast.walk(wanted) if isinstance(part, ast.arg)]
        for part in (part for one in (*annotations, node.returns) if one for part in ast.walk(one)):
            if isinstance(part, ast.Name | ast.Attribute | ast.Call):
                evaluate(c, part)
    captures = any(map(outer.owner, scope.definition.free)) or any([*wanted.defaults, *wanted.kw_defaults])
    return Closure(scope, bare=not captures, once=not c.loops)
