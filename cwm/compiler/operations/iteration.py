"""Iteration. Items are pushed into the code that consumes them, so a generator is just an inlined loop."""

from collections.abc import Callable
from enum import EnumMeta

from cwm.compiler.emitting import counting, flow, heap, numbers
from cwm.compiler.emitting.emitter import Consumer, Emitter
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.values import NONE, Const, Lazy, Operand, Pack, class_of, exploded
from cwm.compiler.operations import attributes, operators
from cwm.compiler.operations.arrays import views
from cwm.compiler.operations.unwrapping import plain
from cwm.compiler.prelude import core
from cwm.compiler.reading.arrays import TypedArray


class Each:
    """The class of a Pack around a tuple that is to be unrolled, whatever that costs."""


class Indices:
    """The class of a Pack that counts up to the length of a sequence, even if that changes."""


class Turns:
    """The class of a Pack that counts up to a number, in a loop that is not unrolled."""


class Cells:
    """The class of a Pack that gives the numbers in an array, row by row."""


LOOPS = (Each, Indices, Turns, Cells)


def iterate(c: Emitter, iterable: Operand, take: Callable[[Operand], object], weight: int) -> None:
    """Emit `take` for the items, in the frame that is current now. `weight` is how much code that is."""
    frame, handlers = c.frame, c.handlers

    def resume(item: Operand) -> None:
        suspended = c.frame, c.handlers
        c.frame, c.handlers = frame, handlers
        take(item)
        c.frame, c.handlers = suspended

    flow.cases(c, iterable, lambda one: _iterate(c, plain(c, one), Consumer(resume, weight)))


def pairs(c: Emitter, iterable: Operand, take: Callable[[Operand, Operand], object], weight: int) -> None:
    iterate(c, iterable, lambda pair: take(*unpack(c, pair, 2)), weight)


def unpack(
    c: Emitter, value: Operand, count: int, star: int | None = None, error: type = ValueError
) -> list[Operand]:
    """Just `count` items, of which the one at `star` is a list of any number."""

    def split(one: Operand) -> Operand:
        if star is None and issubclass(class_of(one), TypedArray):
            view = views.view_of(c, one)
            flow.require(c, numbers.compare(c, "eq", view.shape[0], Const(count)), error)
            return Pack(tuple, tuple(view.row(c, Const(index)).value(c) for index in range(count)))
        if not heap.is_sequence(c, one):
            one = c.run(core.exactly, one, Const(count)) if star is None else c.run(list, one)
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


def _iterate(c: Emitter, iterable: Operand, consumer: Consumer) -> Operand:
    if isinstance(iterable, Const) and type(iterable.value) in (set, frozenset, dict, EnumMeta):
        thing = iterable.value  # it is kept too, so that its id stays its own
        iterable = Const(c.program.keep(("items", id(thing)), lambda: (thing, tuple(thing)))[1])
    cls = class_of(iterable)
    if isinstance(iterable, Lazy):
        c.resume(iterable.scope, consumer)
    elif cls is Each:
        items = heap.unpacked(c, heap.item(c, iterable, Const(0)), 64)
        if not isinstance(items, Pack):
            return flow.cases(c, items, lambda one: _iterate(c, one, consumer))
        for item in items.items:
            consumer.take(item)
    elif cls is Indices and isinstance(iterable, Pack):
        counting.count(c, lambda: heap.length(c, iterable.items[0]), consumer.take, consumer.weight)
    elif cls is Turns and isinstance(iterable, Pack):
        counting.count(c, lambda: iterable.items[0], consumer.take)
    elif cls is Cells and isinstance(iterable, Pack):
        views.each_number(c, views.view_of(c, iterable.items[0]), consumer.take)
    elif cls is range:
        _range(c, iterable, consumer)
    elif heap.is_sequence(c, iterable):
        counting.count(
            c,
            lambda: heap.length(c, iterable),
            lambda index: consumer.take(heap.item(c, iterable, index)),
            consumer.weight,
        )
    else:
        flow.cases(c, attributes.send(c, iterable, "__iter__"), lambda one: _delegate(c, one, consumer))
    return NONE


def _delegate(c: Emitter, iterator: Operand, consumer: Consumer) -> Operand:
    if class_of(iterator) not in (Lazy, *core.CURSORS):
        raise Unsupported("an __iter__ that gives no generator")
    return _iterate(c, iterator, consumer)


def _range(c: Emitter, span: Operand, consumer: Consumer) -> None:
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

    def take(index: Operand) -> None:
        if isinstance(index, Const):
            offset = operators.binary(c, "mul", index, parts.items[2])
            consumer.take(operators.binary(c, "add", parts.items[0], offset))
        else:
            ssa = c.op(f"add i64 {start.ssa}, {c.op(f'mul i64 {c.raw(index)}, {step.ssa}')}")
            consumer.take(numbers.bounded(low, high, ssa))

    counting.count(c, lambda: count, take, consumer.weight)
