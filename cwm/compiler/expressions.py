"""Expressions, as values or as branches."""

import __future__

import ast
import builtins
import dis
import json
import logging
import pickle
import sys
from collections.abc import Callable
from functools import partial

from cwm.compiler import calls, flow, heap, iteration, objects, operators, probes, records, statements
from cwm.compiler.emit import Emitter, Label
from cwm.compiler.prelude import copies, core, mappings, sets, texts
from cwm.compiler.source import Function, Unsupported, define, folded_sets, is_own_method
from cwm.compiler.values import (
    NONE,
    UNBOUND,
    Closure,
    Const,
    Dyn,
    Pack,
    Scope,
    Value,
    Variable,
    class_of,
    pack,
    same,
)

OPERATORS = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv",
    ast.Mod: "mod", ast.Pow: "pow", ast.LShift: "lshift", ast.RShift: "rshift", ast.BitAnd: "and",
    ast.BitOr: "or", ast.BitXor: "xor", ast.MatMult: "matmul", ast.USub: "neg", ast.UAdd: "pos",
    ast.Invert: "invert", ast.Eq: "eq", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge",
}  # fmt: skip
_MOST_SPREAD = 32
_ROUND_TRIPS = ((json.loads, json.dumps, copies.through_json), (pickle.loads, pickle.dumps, copies.pickled))
_LOGGERS = (logging.Logger, logging.RootLogger)


def evaluate(c: Emitter, node: ast.expr) -> Value:
    c.frame.node = node
    match node:
        case ast.Name(name):
            return _name(c, name)
        case ast.Constant(thing):
            return Const(thing)
        case ast.Call():
            return _call(c, node)
        case ast.Subscript(container, key):
            return operators.get_item(c, evaluate(c, container), evaluate(c, key))
        case ast.BinOp(left, op, right):
            return operators.binary(c, OPERATORS[type(op)], evaluate(c, left), evaluate(c, right))
        case ast.Compare(left, [op], [right]):
            read = operand if _is_search(op) else evaluate
            return _compare(c, op, evaluate(c, left), read(c, right))
        case ast.Compare():
            return _chain(c, node)
        case ast.Attribute(owner, name):
            return objects.attribute(c, evaluate(c, owner), name)
        case ast.UnaryOp(ast.Not(), inner):
            return flow.negate(c, operators.truth(c, evaluate(c, inner)))
        case ast.UnaryOp(op, inner):
            return operators.unary(c, OPERATORS[type(op)], evaluate(c, inner))
        case ast.BoolOp():
            return _short_circuit(c, node)
        case ast.IfExp(condition, then, otherwise):
            test(c, condition, yes := Label(), no := Label())
            return flow.either(c, yes, no, lambda: evaluate(c, then), lambda: evaluate(c, otherwise))
        case ast.Tuple(items) | ast.List(items):
            return _display(c, tuple if isinstance(node, ast.Tuple) else list, items)
        case ast.Set():
            return _set(c, node)
        case ast.Dict():
            return records.dictionary(c, lambda add: _entries(c, node, add))
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            return iteration.comprehension(c, node)
        case ast.Slice(start, stop, step):
            return Pack(slice, tuple(evaluate(c, part) if part else NONE for part in (start, stop, step)))
        case ast.Lambda():
            return closure(c, node)
        case ast.NamedExpr(target, inner):
            statements.assign(c, target, value := evaluate(c, inner))
            return value
        case ast.JoinedStr(parts):
            return calls.run(c, texts.joined, pack(evaluate(c, part) for part in parts))
        case ast.FormattedValue(inner, conversion, spec):
            value = evaluate(c, inner)
            if conversion != -1:
                value = calls.run(c, {"s": str, "r": repr, "a": ascii}[chr(conversion)], value)
            if spec:
                return calls.run(c, format, value, evaluate(c, spec))
            return calls.run(c, texts.piece, value)
        case ast.Yield(inner) if consumer := c.frame.consumer:
            consumer.take(evaluate(c, inner) if inner else NONE)
            return NONE
    raise Unsupported(f"this use of {ast.unparse(node).strip('(').split()[0]}")


def operand(c: Emitter, node: ast.expr) -> Value:
    """An expression that is only searched or iterated, so that a display need not be built."""
    return _display(c, tuple, node.elts) if isinstance(node, ast.List) else evaluate(c, node)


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
                last_link = _links(c, node, lambda link, value, onward: _decide(c, link, value, onward, no))
                _decide(c, node, last_link, yes, no)
            case _:
                _decide(c, node, evaluate(c, node), yes, no)

    flow.attempt(c, branch)


def go_on_if(c: Emitter, node: ast.expr, otherwise: Label, lines: tuple[int, ...] = ()) -> None:
    """Go on where an expression is true, to code of which some lines are sure to run."""
    test(c, node, holds := Label(lines), otherwise)
    flow.land(c, holds)


def _decide(c: Emitter, node: ast.AST, value: Value, yes: Label, no: Label) -> None:
    """Branch on a value. The probe of each side also stands for the first statements there."""
    sides = Label(), Label()
    flow.fork(c, operators.truth(c, value), *sides)
    for taken, side, label in zip((True, False), sides, (yes, no), strict=True):
        flow.arm(c, side, label, partial(probes.mark, c, (node, taken), label.lines))


def variable(c: Emitter, key: Variable, reason: str = "") -> Value:
    if key not in c.env:
        doubt(c, key)
    return flow.bound(c, c.env.get(key, UNBOUND), reason)


def doubt(c: Emitter, key: Variable) -> None:
    """Keep a variable through joins from now on, even where only some paths have set it."""
    if key not in c.unit.unsure:
        c.unit.unsure.add(key)
        c.unit.stale = True


def closure(c: Emitter, node: Function) -> Value:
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


def discard(c: Emitter, node: ast.expr) -> None:
    """Evaluate a message that nobody will read, for the errors that this may raise."""
    match node:
        case ast.JoinedStr(parts):
            for part in parts:
                discard(c, part)
        case ast.FormattedValue(inner, _, None):
            discard(c, inner)
        case _:
            for site in heap.reachable(c, c.image.type_of(evaluate(c, node))):
                if any(is_own_method(site.kind.cls, name) for name in ("__str__", "__repr__", "__format__")):
                    raise Unsupported(f"a message that shows a {site.kind.cls.__name__}")


def _name(c: Emitter, name: str) -> Value:
    scope = c.frame.scope
    if owner := scope.owner(name):
        return variable(c, (owner.path, name))
    function, names = scope.function, scope.function.__globals__
    read: Callable[[], object]
    if name in function.__code__.co_freevars and function.__closure__:
        cell = function.__closure__[function.__code__.co_freevars.index(name)]
        key, read = id(cell), lambda: cell.cell_contents
    elif name in names or name in vars(builtins):
        key, read = id(names), lambda: names.get(name, vars(builtins).get(name))
    else:
        c.give_up()
    if not scope.definition.in_prelude:
        c.image.watch((key, name), read, read(), c.where(name))
    return Const(read())


def _call(c: Emitter, node: ast.Call) -> Value:
    if not isinstance(node.func, ast.Attribute):
        callee = evaluate(c, node.func)
    elif _is_logging(owner := evaluate(c, node.func.value), name := node.func.attr):
        if not node.args or node.keywords:
            raise Unsupported("these arguments to a logger")
        callee = Const(print)
    elif isinstance(owner, Dyn) and not owner.type.kind:  # each kind has its own method
        arguments, keywords = _arguments(c, node)
        return flow.cases(
            c, owner, lambda one: calls.call(c, objects.attribute(c, one, name), arguments, keywords)
        )
    else:
        callee = objects.attribute(c, owner, name)
    if same(callee, Const(print)) and all(map(_is_layout, node.keywords)):
        for part in node.args:
            discard(c, part)
        return NONE
    match node:
        case ast.Call(_, [ast.Call(ast.Name() | ast.Attribute(ast.Name()) as inner, [value], [])], []):
            for loads, dumps, both in _ROUND_TRIPS:
                if same(callee, Const(loads)) and same(evaluate(c, inner), Const(dumps)):
                    return calls.run(c, both, evaluate(c, value))
    if same(callee, Const(super)) and not node.args:
        method = c.frame.scope.definition.node
        if isinstance(method, ast.FunctionDef) and method.args.args:
            return Pack(super, (_name(c, "__class__"), _name(c, method.args.args[0].arg)))
    return calls.call(c, callee, *_arguments(c, node))


def _arguments(c: Emitter, node: ast.Call) -> tuple[list[Value], dict[str, Value]]:
    def spread(part: ast.expr, value: Value) -> list[Value]:
        if not isinstance(part, ast.Starred):
            return [value]
        if (items := _known_items(c, value)) is not None:
            return items
        return [Pack(calls.Spread, (calls.run(c, tuple, value),))]

    arguments: list[Value] = []
    lone = len(node.args) == 1  # CPython unpacks a lone argument only after the keywords
    for index, part in enumerate(node.args, 1):
        value = _unstarred(c, part)
        arguments += [value] if lone else spread(part, value)
        if index < len(node.args) and (items := calls.spread_items(arguments)):
            after = _display(c, tuple, node.args[index:])
            arguments[-1] = Pack(calls.Spread, (operators.binary(c, "add", items, after),))
            break
    keywords: dict[str, Value] = {}
    for word in node.keywords:
        value = evaluate(c, word.value)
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


def _is_logging(owner: Value, method: str) -> bool:
    logger = isinstance(owner, Const) and (owner.value is logging or class_of(owner) in _LOGGERS)
    return logger and method in ("debug", "info", "warning", "error")


def _known_items(c: Emitter, value: Value) -> list[Value] | None:
    if c.image.type_of(value).kind and heap.is_sequence(c, value):
        count = heap.length(c, value)
        if isinstance(count, Const) and count.value <= _MOST_SPREAD:
            return [heap.item(c, value, Const(index)) for index in range(count.value)]
    return None


def _known_keywords(c: Emitter, value: Value) -> list[tuple[str, Value]]:
    kind = c.image.type_of(value).kind
    keys = kind.keys if kind else None
    if keys and all(type(key) is str and records.always_has(c, value, key) for key in keys):
        return [(key, heap.field(c, value, key)) for key in keys]
    if not kind or class_of(value) is not dict:
        raise Unsupported("** on a dict whose keys vary")
    calls.run(c, mappings.check_empty, value)
    return []


def _display(c: Emitter, cls: type, nodes: list[ast.expr]) -> Value:
    if not any(isinstance(node, ast.Starred) for node in nodes):
        items = [evaluate(c, node) for node in nodes]
        return pack(items) if cls is tuple else heap.sequence_of(c, list, items)

    def piece(node: ast.expr) -> Value:
        value = _unstarred(c, node)
        return calls.run(c, tuple, value) if isinstance(node, ast.Starred) else pack([value])

    return calls.run(c, core.concatenate, Const(cls), Pack(tuple, tuple(map(piece, nodes))))


def _unstarred(c: Emitter, node: ast.expr) -> Value:
    return evaluate(c, node.value if isinstance(node, ast.Starred) else node)


def _set(c: Emitter, node: ast.Set) -> Value:
    """Where CPython's compiler has made a frozenset of a display, that decides the order."""
    position = dis.Positions(node.lineno, node.end_lineno, node.col_offset, node.end_col_offset)
    if folded := folded_sets(c.frame.scope.function).get(position):
        constant, copied = folded
        return calls.run(c, set, Const(constant)) if copied else Const(constant)
    if not any(isinstance(part, ast.Starred) for part in node.elts):
        return calls.run(c, sets.display, pack(evaluate(c, part) for part in node.elts))
    members = calls.run(c, set)
    for part in node.elts:
        objects.send(c, members, "update" if isinstance(part, ast.Starred) else "add", _unstarred(c, part))
    return members


def _entries(c: Emitter, node: ast.Dict, add: Callable[[Value, Value], None]) -> None:
    for key, value in zip(node.keys, node.values, strict=True):
        if key:
            add(evaluate(c, key), evaluate(c, value))
        else:
            iteration.pairs(c, calls.run(c, mappings.entries, evaluate(c, value)), add, 20)


def _is_search(op: ast.cmpop) -> bool:
    return isinstance(op, ast.In | ast.NotIn)


def _compare(c: Emitter, op: ast.cmpop, left: Value, right: Value) -> Value:
    if type(op) in OPERATORS:
        return operators.compare(c, OPERATORS[type(op)], left, right)
    if isinstance(op, ast.NotEq):
        return operators.unequal(c, left, right)
    found = operators.contains(c, right, left) if _is_search(op) else operators.identical(c, left, right)
    return flow.negate(c, found) if isinstance(op, ast.NotIn | ast.IsNot) else found


def _links(c: Emitter, node: ast.Compare, check: Callable[[ast.expr, Value, Label], None]) -> Value:
    """Emit a chain of comparisons up to its last, whose value is given. `check` branches on the others."""
    left = evaluate(c, node.left)
    for op, link in zip(node.ops[:-1], node.comparators, strict=False):
        right = evaluate(c, link)
        check(link, _compare(c, op, left, right), onward := Label())
        flow.land(c, onward)
        left = evaluate(c, link) if isinstance(link, ast.Name) else right
    return _compare(c, node.ops[-1], left, evaluate(c, node.comparators[-1]))


def _chain(c: Emitter, node: ast.Compare) -> Value:
    done = Label()

    def check(link: ast.expr, value: Value, onward: Label) -> None:
        _settle(c, link, value, False, onward, done)

    return flow.meet(c, done, lambda: _links(c, node, check))


def _short_circuit(c: Emitter, node: ast.BoolOp) -> Value:
    done = Label()

    def operands() -> Value:
        for part in node.values[:-1]:
            _settle(c, part, evaluate(c, part), isinstance(node.op, ast.Or), onward := Label(), done)
            flow.land(c, onward)
        return evaluate(c, node.values[-1])

    return flow.meet(c, done, operands)


def _settle(c: Emitter, node: ast.expr, value: Value, decisive: bool, onward: Label, done: Label) -> None:
    """Make a value the result if its truth is the decisive one, and else go onward."""
    short = Label()
    _decide(c, node, value, *((short, onward) if decisive else (onward, short)))

    def result() -> Value:
        if not isinstance(value, Dyn):
            return value
        if value.type.llvm == "i1":
            return Const(decisive)
        return c.narrow(value, value.type.without(c.image.single(NONE))) if decisive else value

    flow.arm(c, short, done, result)
