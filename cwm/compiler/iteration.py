"""Iteration. Items are pushed into the code that consumes them, so a generator is just an inlined loop."""

import ast
from collections.abc import Callable
from enum import EnumMeta

from cwm.compiler import (
    calls,
    expressions,
    flow,
    heap,
    numbers,
    objects,
    operators,
    records,
    statements,
    units,
)
from cwm.compiler.emit import Consumer, Emitter, Frame, Label
from cwm.compiler.kinds import ints
from cwm.compiler.prelude import core
from cwm.compiler.source import HEAVY, Comprehension, Unsupported, define, measure
from cwm.compiler.values import (
    NONE,
    TRUE,
    UNBOUND,
    Const,
    Dyn,
    Lazy,
    Pack,
    Scope,
    Value,
    class_of,
    exploded,
    pack,
    same,
)
from cwm.compiler.words import MACHINE

_MOST_COPIES, _UNROLLED_WEIGHT = 12, 500
_SOURCE = "the first iterable"


class Each:
    """The class of a Pack around a tuple that is to be unrolled, whatever that costs."""


class Indices:
    """The class of a Pack that counts up to the length of a sequence, even if that changes."""


def iterate(c: Emitter, iterable: Value, take: Callable[[Value], object], weight: int) -> None:
    """Emit `take` for the items, in the frame that is current now. `weight` is how much code that is."""
    frame, handlers = c.frame, c.handlers

    def resume(item: Value) -> None:
        suspended = c.frame, c.handlers
        c.frame, c.handlers = frame, handlers
        take(item)
        c.frame, c.handlers = suspended

    flow.cases(c, iterable, lambda one: _iterate(c, operators.plain(c, one), Consumer(resume, weight)))


def pairs(c: Emitter, iterable: Value, take: Callable[[Value, Value], object], weight: int) -> None:
    iterate(c, iterable, lambda pair: take(*unpack(c, pair, 2)), weight)


def unpack(
    c: Emitter, value: Value, count: int, star: int | None = None, error: type = ValueError
) -> list[Value]:
    """Just `count` items, of which the one at `star` is a list of any number."""

    def split(one: Value) -> Value:
        if not heap.is_sequence(c, one):
            one = calls.run(c, core.exactly, one, Const(count)) if star is None else calls.run(c, list, one)
        size = heap.length(c, one)
        if star is None:
            flow.require(c, numbers.compare(c, "eq", size, Const(count)), error)
            return Pack(tuple, tuple(heap.item(c, one, Const(index)) for index in range(count)))
        flow.require(c, numbers.compare(c, "ge", size, Const(count - 1)), error)
        spare = numbers.extreme(c, "max", numbers.arithmetic(c, "sub", size, Const(count - 1)), Const(0))
        before = [heap.item(c, one, Const(index)) for index in range(star)]
        after = [
            heap.item(c, one, numbers.arithmetic(c, "add", spare, Const(i))) for i in range(star, count - 1)
        ]
        return Pack(tuple, (*before, heap.excerpt(c, list, one, Const(star), spare), *after))

    items = exploded(flow.cases(c, value, split), count)
    assert isinstance(items, Pack)
    return list(items.items)


def comprehension(c: Emitter, node: Comprehension) -> Value:
    source, outer = expressions.evaluate(c, node.generators[0].iter), c.frame
    definition = define(node, outer.scope.definition.in_prelude)
    scope = Scope(definition, c.place(node), outer.scope, outer.scope.function)
    calls.forget(c, scope)
    if isinstance(node, ast.GeneratorExp):
        if class_of(source) not in (Lazy, Each, Indices):
            source = calls.run(c, core.started, source)
        c.env.update({(scope.path, _SOURCE): source, (scope.path, calls.FRESH): TRUE})
        return Lazy(scope)

    def collect(add: Callable[[Value], object]) -> None:
        c.frame = Frame(scope, outer, outer.line)
        _clauses(c, node, 0, source, Consumer(add, 20))
        calls.forget(c, scope)
        c.frame = outer

    if isinstance(node, ast.DictComp):
        return records.dictionary(c, lambda add: collect(lambda pair: add(*unpack(c, pair, 2))))
    if isinstance(node, ast.SetComp):
        members = calls.run(c, set)
        collect(lambda item: objects.send(c, members, "add", item))
        return members
    if len(node.generators) == 1 and not node.generators[0].ifs and (count := _known_length(c, source)):
        made, filled = heap.blank(c, list, count), (scope.path, "the items so far")

        def put(item: Value) -> None:
            index = numbers.integer(c, c.env[filled])
            heap.put(c, made, index, item)
            following = c.op(f"add i64 {index.ssa}, 1")
            c.env[filled] = numbers.bounded(index.type.low + 1, index.type.high + 1, following)

        c.env[filled] = Const(0)
        collect(put)
        del c.env[filled]
        return made
    made = heap.sequence_of(c, list, [])
    collect(lambda item: heap.push(c, made, item))
    return made


def _known_length(c: Emitter, source: Value) -> Value | None:
    """How many items there are, if that cannot change on the way."""
    if class_of(source) not in (list, tuple, str, range):
        return None
    count = operators.size(c, source)
    changing = class_of(source) is list and any(c.read(site.written) for site in heap.sites(c, source))
    return None if changing and not isinstance(count, Const) else count


def _clauses(c: Emitter, node: Comprehension, index: int, source: Value, consumer: Consumer) -> None:
    clause, last = node.generators[index], index + 1 == len(node.generators)
    results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]

    def produce(skip: Label) -> None:
        for condition in clause.ifs:
            expressions.go_on_if(c, condition, skip)
        if last:
            values = [expressions.evaluate(c, result) for result in results]
            consumer.take(pack(values) if len(values) == 2 else values[0])
        else:
            _clauses(c, node, index + 1, expressions.evaluate(c, node.generators[index + 1].iter), consumer)

    def take(item: Value) -> None:
        statements.assign(c, clause.target, item)
        flow.meet(c, skip := Label(), lambda: produce(skip))

    iterate(c, source, take, measure(*results, *clause.ifs)[0] + consumer.weight if last else HEAVY)


def _iterate(c: Emitter, iterable: Value, consumer: Consumer) -> Value:
    if isinstance(iterable, Const) and type(iterable.value) in (set, frozenset, dict, EnumMeta):
        thing = iterable.value  # it is kept too, so that its id stays its own
        iterable = Const(c.program.keep(("items", id(thing)), lambda: (thing, tuple(thing)))[1])
    cls = class_of(iterable)
    if isinstance(iterable, Lazy):
        _resume(c, iterable.scope, consumer)
    elif cls is Each:
        items = heap.unpacked(c, heap.item(c, iterable, Const(0)), 64)
        if not isinstance(items, Pack):
            return flow.cases(c, items, lambda one: _iterate(c, one, consumer))
        for item in items.items:
            consumer.take(item)
    elif cls is Indices and isinstance(iterable, Pack):
        _count(c, lambda: heap.length(c, iterable.items[0]), consumer)
    elif cls is range:
        _range(c, iterable, consumer)
    elif heap.is_sequence(c, iterable):
        items_of = Consumer(lambda index: consumer.take(heap.item(c, iterable, index)), consumer.weight)
        _count(c, lambda: heap.length(c, iterable), items_of)
    else:
        flow.cases(c, objects.send(c, iterable, "__iter__"), lambda one: _delegate(c, one, consumer))
    return NONE


def _delegate(c: Emitter, iterator: Value, consumer: Consumer) -> Value:
    if class_of(iterator) not in (Lazy, *core.CURSORS):
        raise Unsupported("an __iter__ that gives no generator")
    return _iterate(c, iterator, consumer)


def _range(c: Emitter, span: Value, consumer: Consumer) -> None:
    parts = heap.unpacked(c, span)
    assert isinstance(parts, Pack)
    start, stop, step = (numbers.integer(c, part) for part in parts.items)
    count = operators.size(c, span)
    low = start.type.low if step.type.low > 0 else min(start.type.low, stop.type.low + 1)
    high = start.type.high if step.type.high < 0 else max(start.type.high, stop.type.high - 1)
    if step.type.low > 0:
        high = max(stop.type.high - 1, low)
    elif step.type.high < 0:
        low = min(stop.type.low + 1, high)

    def take(index: Value) -> None:
        if isinstance(index, Const):
            offset = operators.binary(c, "mul", index, parts.items[2])
            consumer.take(operators.binary(c, "add", parts.items[0], offset))
        else:
            ssa = c.op(f"add i64 {start.ssa}, {c.op(f'mul i64 {c.raw(index)}, {step.ssa}')}")
            consumer.take(numbers.bounded(low, high, ssa))

    _count(c, lambda: count, Consumer(take, consumer.weight))


def _count(c: Emitter, limit: Callable[[], Value], consumer: Consumer) -> None:
    """Count from 0 up to a limit, which is read again at each turn."""
    first = limit()
    if isinstance(first, Const) and (
        first.value <= 1
        or (first.value <= _MOST_COPIES and first.value * consumer.weight <= _UNROLLED_WEIGHT)
    ):
        for index in range(first.value):
            consumer.take(Const(index))
        return
    done, most = Label(), numbers.integer(c, first).type.high

    def turn(index: Dyn) -> None:
        flow.go_on_if(c, numbers.compare(c, "lt", index, limit()), done)
        consumer.take(Dyn(ints(0, most - 1), index.ssa))

    flow.loop(c, turn, most, first.ssa if isinstance(first, Dyn) else "")
    flow.land(c, done)


def _resume(c: Emitter, scope: Scope, consumer: Consumer) -> None:
    fresh = (scope.path, calls.FRESH)
    expressions.variable(c, fresh, "a generator that is used twice")
    del c.env[fresh]
    outer, handlers, node = c.frame, c.handlers, scope.definition.node
    running = [frame.scope.definition for frame in calls.frames(c)]
    if isinstance(node, ast.FunctionDef) and not scope.definition.in_prelude and scope.definition in running:
        _run_ahead(c, scope, consumer, len(running))
        return
    if running.count(scope.definition) > calls.PRELUDE_DEPTH:
        raise Unsupported("generators that are nested without bound")
    c.frame = Frame(scope, outer, outer.line, consumer=consumer)
    c.handlers = (*handlers, (StopIteration, None))
    if isinstance(node, ast.GeneratorExp):
        source = expressions.variable(c, (scope.path, _SOURCE))
        del c.env[scope.path, _SOURCE]
        _clauses(c, node, 0, source, consumer)
        calls.forget(c, scope)
    else:
        calls.body(c)
    c.frame, c.handlers = outer, handlers


def _run_ahead(c: Emitter, scope: Scope, consumer: Consumer, depth: int) -> None:
    """Collect all that a recursive generator yields, and then consume it.

    The order of events shows only if one side changes what the other can see, which a fence forbids.
    """
    origin = Scope(scope.definition, 0, scope.parent, scope.function)
    names = [name for name in sorted(scope.definition.locals) if (scope.path, name) in c.env]
    bound = {name: c.env.pop((scope.path, name)) for name in names}
    shared = {key: c.env.get(key, UNBOUND) for key in units.captured(c, origin, bound) or ()}
    before = heap.raise_fence(c)
    items = units.call(c, origin, bound, depth)
    if items is None or scope.definition.rebinds:
        raise Unsupported(heap.FENCED)
    heap.raise_fence(c, items, *bound.values(), *shared.values())

    def take(item: Value) -> None:
        consumer.take(item)
        if not all(same(c.env.get(key, UNBOUND), value) for key, value in shared.items()):
            raise Unsupported(heap.FENCED)

    _iterate(c, items, Consumer(take, consumer.weight))
    if not c.unit.scope.definition.is_generator:
        c.store(before, "@fence", MACHINE)
