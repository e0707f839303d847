"""Statements."""

import ast
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from cwm.compiler.emitting import flow, probes, variables
from cwm.compiler.emitting.emitter import Emitter, Label, Unreachable
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.values import NONE, UNBOUND, Const, Operand, same
from cwm.compiler.operations import attributes, iteration, operators, subscripts
from cwm.compiler.primitives.control import Meant
from cwm.compiler.reading.definitions import HEAVY, Function, measure
from cwm.compiler.syntax import call_sites, conditions, displays, expressions, patterns, sifting
from cwm.compiler.syntax.conditions import OPERATORS
from cwm.compiler.syntax.targets import assign
from cwm.loader.trying import REFUSALS


def body(c: Emitter) -> Operand:
    """Emit the current frame's function, whose parameters are bound, and give its result."""
    node = c.frame.scope.definition.node
    assert isinstance(node, Function)

    def run_through() -> Operand:
        if isinstance(node, ast.Lambda):
            return variables.leave(c, expressions.evaluate(c, node.body))
        block(c, node.body)
        return variables.leave(c, Const(None))

    return flow.meet(c, c.frame.exit, run_through)


def block(c: Emitter, statements: Sequence[ast.stmt], *, marked: bool = False) -> None:
    """Emit statements. If `marked`, the branch that leads here has a probe for the first of them."""
    for index, statement in enumerate(statements):
        if c.program.owns(c.frame.scope):
            c.frame.line = statement.lineno
            if c.catches:
                probes.mark(c, (statement, "alone"), (statement.lineno,))
            elif probes.ends_run(statements[index - 1]) if index else not marked:
                probes.mark(c, statement, probes.first_run(statements[index:]))
        c.frame.node = statement
        _statement(c, statement)


def _statement(c: Emitter, node: ast.stmt) -> None:
    evaluate = expressions.evaluate
    match node:
        case ast.Assign(targets, source):
            value = evaluate(c, source)
            for target in targets:
                assign(c, target, value)
        case ast.If(_, [ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [item], []))], []) if (
            not c.catches
        ):
            _append_if(c, node, name, item)
        case ast.If(condition, then, otherwise):
            yes, no = Label(probes.first_run(then)), Label(probes.first_run(otherwise))
            conditions.test(c, condition, yes, no)
            run = partial(block, c, marked=True)
            flow.either(c, yes, no, lambda: run(then), lambda: run(otherwise))
        case ast.Return(result):
            _leave_for(c, c.frame.exit, variables.leave(c, evaluate(c, result) if result else NONE))
        case ast.Expr(ast.YieldFrom(source)) if consumer := c.frame.consumer:
            iteration.iterate(c, evaluate(c, source), consumer.take, consumer.weight)
        case ast.Expr(inner):
            evaluate(c, inner)
        case ast.AugAssign():
            _augment(c, node)
        case ast.AnnAssign(target, _, given):
            if given:
                assign(c, target, evaluate(c, given))
        case ast.For() | ast.While():
            _loop(c, node)
        case ast.Break() | ast.Continue() if c.frame.loop:
            _leave_for(c, c.frame.loop[isinstance(node, ast.Continue)])
        case ast.Raise():
            _raise(c, node)
        case ast.Assert(condition, message):
            conditions.test(c, condition, holds := Label(), fails := Label())
            flow.arm(c, fails, holds, lambda: _throw(c, AssertionError, [message] if message else []))
            flow.land(c, holds)
        case ast.Try(finalbody=[]):
            _try(c, node)
        case ast.Try():
            _finally(c, node)
        case ast.With([ast.withitem(ast.Call(manager, classes, []), None)]) if same(
            evaluate(c, manager), Const(suppress)
        ):
            clause = ast.ExceptHandler(ast.Tuple(classes, ast.Load()), None, [])
            _try(c, c.program.keep(node, lambda: ast.Try(node.body, [clause], [], [])))
        case ast.Match():
            patterns.match(c, node, partial(block, c))
        case ast.FunctionDef(name):
            decorators = [evaluate(c, decorator) for decorator in node.decorator_list]
            value = expressions.closure(c, node)
            for decorator in reversed(decorators):
                value = c.call(decorator, [value], {})
            variables.bind(c, name, value)
        case ast.Delete(targets):
            for target in targets:
                _delete(c, target)
        case ast.Import() | ast.ImportFrom():
            _import(c, node)
        case ast.Pass() | ast.Global() | ast.Nonlocal():
            pass
        case _:
            raise Unsupported(f"a `{ast.unparse(node).split()[0]}` statement")


def _append_if(c: Emitter, node: ast.If, name: str, item: ast.expr) -> None:
    def append() -> None:
        sifting.sift(
            c, node.test, item, partial(sifting.changeable_list, c, name), done, probes.first_run(node.body)
        )
        block(c, node.body, marked=True)

    flow.meet(c, done := Label(), append)


def _leave_for(c: Emitter, label: Label, value: Operand = NONE) -> None:
    flow.jump(c, label, value)
    raise Unreachable


def _augment(c: Emitter, node: ast.AugAssign) -> None:
    def updated(old: Operand) -> Operand:
        name = OPERATORS[type(node.op)]
        return operators.binary(c, name, old, expressions.evaluate(c, node.value), in_place=True)

    match node.target:
        case ast.Name(name):
            variables.bind(c, name, updated(expressions.evaluate(c, node.target)))
        case ast.Subscript(outer, inner):
            container, key = expressions.evaluate(c, outer), expressions.evaluate(c, inner)
            subscripts.set_item(c, container, key, updated(subscripts.get_item(c, container, key)))
        case ast.Attribute(outer, name):
            owner = expressions.evaluate(c, outer)
            attributes.set_attribute(c, owner, name, updated(attributes.attribute(c, owner, name)))


def _loop(c: Emitter, node: ast.For | ast.While) -> None:
    frame, done = c.frame, Label()

    def turn() -> None:
        outer, again = frame.loop, Label()
        frame.loop = (done, again)
        flow.reach(c, again, lambda: block(c, node.body, marked=isinstance(node, ast.While)))
        frame.loop = outer
        flow.land(c, again)

    def run() -> None:
        _for(c, node, turn) if isinstance(node, ast.For) else _while(c, node, turn)
        block(c, node.orelse)

    flow.meet(c, done, run)


def _for(c: Emitter, node: ast.For, turn: Callable[[], None]) -> None:
    def take(item: Operand) -> None:
        assign(c, node.target, item)
        turn()

    weight, yields = measure(*node.body)
    if c.in_prelude and weight < HEAVY:  # most of the prelude folds away
        weight //= 3
    weight += yields * c.frame.consumer.weight if c.frame.consumer else 0
    iteration.iterate(c, displays.searched(c, node.iter), take, weight)


def _while(c: Emitter, node: ast.While, turn: Callable[[], None]) -> None:
    def check(_: Operand) -> None:
        conditions.go_on_if(c, node.test, over, probes.first_run(node.body))
        turn()

    over = Label()
    flow.loop(c, check)
    flow.land(c, over)


def _raise(c: Emitter, node: ast.Raise) -> None:
    if not c.catches:
        c.give_up()
    made = node.exc if isinstance(node.exc, ast.Call) else None
    error = expressions.evaluate(c, made.func if made else node.exc) if node.exc else None
    cls = error.value if isinstance(error, Const) else None
    if not (isinstance(cls, type) and issubclass(cls, Exception)):
        raise Unsupported("this form of raise")
    if flow.handler(c, cls) and (hasattr(cls.__init__, "__code__") or (made and made.keywords)):
        raise Unsupported("catching an exception that has its own __init__")
    _throw(c, cls, [*(made.args if made else []), *([node.cause] if node.cause else [])])


def _throw(c: Emitter, error: type, messages: list[ast.expr]) -> None:
    if not c.in_prelude and issubclass(error, REFUSALS):
        bases: tuple[type, ...] = (error, Meant)
        error = c.program.keep(bases, partial(type, error.__name__, bases, {}))
    for message in messages if flow.handler(c, error) else []:
        call_sites.discard(c, message)
    flow.throw(c, error)


def _try(c: Emitter, node: ast.Try) -> None:
    outer, done = c.handlers, Label()
    clauses = [(_caught(c, clause), Label()) for clause in node.handlers]

    def attempt() -> None:
        c.handlers = (*outer, *reversed(clauses))
        block(c, node.body)
        c.handlers = outer
        block(c, node.orelse)

    def handle(clause: ast.ExceptHandler) -> None:
        if clause.name:  # an exception object is not compiled, so reading its name gives up
            variables.bind(c, clause.name, UNBOUND)
        block(c, clause.body)

    flow.reach(c, done, attempt)
    for clause, (_, label) in zip(node.handlers, clauses, strict=True):
        flow.arm(c, label, done, partial(handle, clause))
    flow.land(c, done)


def _finally(c: Emitter, node: ast.Try) -> None:
    """Each way out of the statement gets its own copy of the last block. Exceptions that leave give up."""
    if measure(node)[1] or any(isinstance(part, ast.YieldFrom) for part in ast.walk(node)):
        raise Unsupported("a yield inside a `try` that has a `finally`")
    frame, done = c.frame, Label()
    outer = c.handlers, frame.exit, frame.loop, frame.returns_at_once
    targets = [done, frame.exit, *(frame.loop or ())]
    ways = [Label() for _ in targets]

    def finish(result: Operand) -> Operand:
        block(c, node.finalbody)
        return result

    c.handlers, frame.returns_at_once = (*c.handlers, (BaseException, None)), False
    frame.exit, frame.loop = ways[1], frame.loop and (ways[2], ways[3])
    flow.reach(c, ways[0], lambda: _try(c, node))
    c.handlers, frame.exit, frame.loop, frame.returns_at_once = outer
    for way, target in zip(ways, targets, strict=True):
        if way.edges:
            flow.reach(c, target, partial(finish, flow.land(c, way)))
    flow.land(c, done)


def _caught(c: Emitter, clause: ast.ExceptHandler) -> Any:
    classes = expressions.evaluate(c, clause.type) if clause.type else Const(BaseException)
    if isinstance(classes, Const):
        listed = classes.value if isinstance(classes.value, tuple) else (classes.value,)
        if all(isinstance(one, type) and issubclass(one, BaseException) for one in listed):
            return listed
    raise Unsupported("this form of except")


def _delete(c: Emitter, target: ast.expr) -> None:
    if isinstance(target, ast.Subscript):
        container, key = expressions.evaluate(c, target.value), expressions.evaluate(c, target.slice)
        flow.cases(c, container, lambda one: attributes.send(c, one, "__delitem__", key))
    elif isinstance(target, ast.Name):
        expressions.evaluate(c, target)
        variables.bind(c, target.id, UNBOUND)
    else:
        raise Unsupported("this form of del")


def _import(c: Emitter, node: ast.Import | ast.ImportFrom) -> None:
    # The module's own files are known to the process under its package's name, and hide any others of their names.
    package = str(c.frame.scope.function.__globals__.get("__name__")).partition(".")[0]
    for alias in node.names:
        home = node.module or "" if isinstance(node, ast.ImportFrom) else alias.name
        is_own = getattr(node, "level", 0) or f"{package}.{home}" in sys.modules
        if is_own or home not in sys.modules or "." in alias.name:
            raise Unsupported(f"an import of {home} inside a function")
        module = Const(sys.modules[home])
        found = attributes.attribute(c, module, alias.name) if isinstance(node, ast.ImportFrom) else module
        variables.bind(c, alias.asname or alias.name, found)
