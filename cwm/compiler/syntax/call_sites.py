"""A call as it is written: its callee, its stars, and the calls that are recognised by their form."""

import ast
import json
import logging
import pickle

from cwm.compiler.calling.parameters import Spread, spread_items
from cwm.compiler.emitting import flow, heap, variables
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.values import NONE, Const, Dyn, Operand, Pack, class_of, same
from cwm.compiler.operations import attributes, operators, records
from cwm.compiler.prelude import copies, mappings
from cwm.compiler.reading.classes import is_own_method
from cwm.compiler.syntax import displays

_MOST_SPREAD = 32

_ROUND_TRIPS = ((json.loads, json.dumps, copies.through_json), (pickle.loads, pickle.dumps, copies.pickled))

_LOGGERS = (logging.Logger, logging.RootLogger)


def call(c: Emitter, node: ast.Call) -> Operand:
    if not isinstance(node.func, ast.Attribute):
        callee = c.evaluate(node.func)
    elif _is_logging(owner := c.evaluate(node.func.value), name := node.func.attr):
        if not node.args or node.keywords:
            raise Unsupported("these arguments to a logger")
        callee = Const(print)
    elif isinstance(owner, Dyn) and not owner.type.kind:  # each kind has its own method
        arguments, keywords = _arguments(c, node)
        return flow.cases(
            c, owner, lambda one: c.call(attributes.attribute(c, one, name), arguments, keywords)
        )
    else:
        callee = attributes.attribute(c, owner, name)
    if same(callee, Const(print)) and all(map(_is_layout, node.keywords)):
        for part in node.args:
            discard(c, part)
        return NONE
    match node:
        case ast.Call(_, [ast.Call(ast.Name() | ast.Attribute(ast.Name()) as inner, [value], [])], []):
            for loads, dumps, both in _ROUND_TRIPS:
                if same(callee, Const(loads)) and same(c.evaluate(inner), Const(dumps)):
                    return c.run(both, c.evaluate(value))
    if same(callee, Const(super)) and not node.args:
        method = c.frame.scope.definition.node
        if isinstance(method, ast.FunctionDef) and method.args.args:
            return Pack(super, (variables.named(c, "__class__"), variables.named(c, method.args.args[0].arg)))
    return c.call(callee, *_arguments(c, node))


def discard(c: Emitter, node: ast.expr) -> None:
    """Evaluate a message that nobody will read, for the errors that this may raise."""
    match node:
        case ast.JoinedStr(parts):
            for part in parts:
                discard(c, part)
        case ast.FormattedValue(inner, _, None):
            discard(c, inner)
        case _:
            for site in heap.reachable(c, c.image.type_of(c.evaluate(node))):
                if any(is_own_method(site.kind.cls, name) for name in ("__str__", "__repr__", "__format__")):
                    raise Unsupported(f"a message that shows a {site.kind.cls.__name__}")


def _arguments(c: Emitter, node: ast.Call) -> tuple[list[Operand], dict[str, Operand]]:
    def spread(part: ast.expr, value: Operand) -> list[Operand]:
        if not isinstance(part, ast.Starred):
            return [value]
        if (items := _known_items(c, value)) is not None:
            return items
        return [Pack(Spread, (c.run(tuple, value),))]

    arguments: list[Operand] = []
    lone = len(node.args) == 1  # CPython unpacks a lone argument only after the keywords
    for index, part in enumerate(node.args, 1):
        value = displays.unstarred(c, part)
        arguments += [value] if lone else spread(part, value)
        if index < len(node.args) and (items := spread_items(arguments)):
            after = displays.sequence(c, tuple, node.args[index:])
            arguments[-1] = Pack(Spread, (operators.binary(c, "add", items, after),))
            break
    keywords: dict[str, Operand] = {}
    for word in node.keywords:
        value = c.evaluate(word.value)
        for name, item in {word.arg: value}.items() if word.arg else _known_keywords(c, value):
            if name in keywords:
                c.give_up()
            keywords[name] = item
    c.frame.node = node
    return spread(node.args[0], arguments[0]) if lone else arguments, keywords


def _is_layout(word: ast.keyword) -> bool:
    """Whether a keyword of `print` is sure to be accepted, and to leave the output where it is."""
    given = word.value.value if isinstance(word.value, ast.Constant) else None
    return isinstance(given, {"sep": str, "end": str, "flush": bool}.get(word.arg or "", ()))


def _is_logging(owner: Operand, method: str) -> bool:
    logger = isinstance(owner, Const) and (owner.value is logging or class_of(owner) in _LOGGERS)
    return logger and method in ("debug", "info", "warning", "error")


def _known_items(c: Emitter, value: Operand) -> list[Operand] | None:
    if c.image.type_of(value).kind and heap.is_sequence(c, value):
        count = heap.length(c, value)
        if isinstance(count, Const) and count.value <= _MOST_SPREAD:
            return [heap.item(c, value, Const(index)) for index in range(count.value)]
    return None


def _known_keywords(c: Emitter, value: Operand) -> list[tuple[str, Operand]]:
    kind = c.image.type_of(value).kind
    keys = kind.keys if kind else None
    if keys and all(type(key) is str and records.always_has(c, value, key) for key in keys):
        return [(key, heap.field(c, value, key)) for key in keys]
    if not kind or class_of(value) is not dict:
        raise Unsupported("** on a dict whose keys vary")
    c.run(mappings.check_empty, value)
    return []
