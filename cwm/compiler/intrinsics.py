"""The calls that are emitted directly: the prelude's intrinsics, and the builtins that ask about types."""

import inspect
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeAlias

from cwm.compiler import (
    boundary,
    calls,
    carry,
    flow,
    heap,
    iteration,
    machine,
    numbers,
    objects,
    operators,
    recall,
    records,
)
from cwm.compiler.emit import Emitter
from cwm.compiler.image import is_plain_class
from cwm.compiler.kinds import FLOAT, INT, Kind, ints
from cwm.compiler.source import Unsupported
from cwm.compiler.values import NONE, UNBOUND, Closure, Const, Dyn, Lazy, Pack, Value, class_of, same, scoped
from cwm.compiler.words import ITEM, LANES, PAYLOAD, SMALLEST

Handler: TypeAlias = Callable[..., Value | None]
#: For each function: what emits it, and which of its arguments must be sequences.
HANDLERS: dict[Any, tuple[Handler, tuple[int, ...]]] = {}
_signature = cache(inspect.signature)
_COPY_HOOKS = {"__copy__", "__deepcopy__", "__getstate__", "__setstate__", "__reduce__", "__reduce_ex__"}


def apply(c: Emitter, function: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    handler, sequences = HANDLERS[function]
    if not c.in_prelude:
        try:
            _signature(handler).bind(c, *arguments, **keywords)
        except TypeError:
            raise Unsupported(f"these arguments to {function.__name__}") from None
        if hasattr(function, "__code__") or calls.spread_items(arguments):
            raise Unsupported(f"this call of {function.__name__}")

    def emit(given: list[Value]) -> Value:
        for one in (given[place] for place in sequences):
            if not isinstance(one, Pack) and heap.kind_of(c, one).layout != "sequence":
                c.give_up()
        return handler(c, *given, **keywords) or NONE

    return operators.each_kind(c, arguments, sequences, emit)


def _emits(function: Any, *sequences: int) -> Callable[[Handler], Handler]:
    return lambda handler: HANDLERS.setdefault(function, (handler, sequences))[0]


def known(value: Value) -> Any:
    if not isinstance(value, Const):
        raise Unsupported("a class, name or format that is not known in advance")
    return value.value


_emits(len)(operators.size)
_emits(bool)(lambda c, value=NONE, /: operators.truth(c, value))
_emits(slice)(lambda c, a, b=None, step=NONE, /: Pack(slice, (a, b, step) if b else (NONE, a, NONE)))
_emits(super)(lambda c, cls, owner, /: Pack(super, (cls, owner)))

_emits(machine.control.give_up)(lambda c, reason=None: c.give_up(known(reason) if reason else ""))
_emits(machine.control.is_constant)(
    lambda c, value: Const(isinstance(value, Const) or getattr(value, "bare", False))
)
_emits(machine.control.is_int)(lambda c, value: flow.among(c, value, lambda kind: kind is INT))
_emits(machine.control.is_argument)(
    lambda c, value: Const(all(site.frozen and not site.constant for site in heap.sites(c, value)))
)
_emits(machine.control.is_lazy)(lambda c, value: flow.among(c, value, lambda kind: kind.cls is Lazy))
_emits(machine.control.is_pooled)(recall.is_pooled)
_emits(machine.control.each)(lambda c, items: Pack(iteration.Each, (items,)))

_emits(machine.heap.indices, 0)(lambda c, sequence: Pack(iteration.Indices, (sequence,)))
_emits(machine.heap.wrap)(lambda c, cls, *items: Pack(known(cls), items))
_emits(machine.heap.size, 0)(heap.length)
_emits(machine.heap.at, 0)(heap.item)
_emits(machine.heap.put, 0)(heap.put)
_emits(machine.heap.expect, 0)(heap.expect)
_emits(machine.heap.put_expected, 0)(heap.put_expected)
_emits(machine.heap.push, 0)(heap.push)
_emits(machine.heap.blank)(lambda c, cls, count: heap.blank(c, known(cls), count))
_emits(machine.heap.resize, 0)(heap.resize)
_emits(machine.heap.blit, 0, 2)(heap.blit)
_emits(machine.heap.excerpt, 1)(lambda c, cls, *rest: heap.excerpt(c, known(cls), *rest))
_emits(machine.heap.touch)(heap.touch)

_emits(machine.records.keys_of)(lambda c, record: Const(heap.kind_of(c, record).keys))
_emits(machine.records.field)(lambda c, record, key: flow.bound(c, heap.field(c, record, known(key))))
_emits(machine.records.set_field)(lambda c, record, key, value: heap.set_field(c, record, known(key), value))
_emits(machine.records.has)(lambda c, record, key: records.has(c, record, known(key)))
_emits(machine.records.change)(
    lambda c, record, key, value=UNBOUND: records.change(c, record, known(key), value)
)
_emits(machine.records.present)(records.present)
_emits(machine.records.version_of)(records.version)
_emits(machine.records.make_room)(records.make_room)

_emits(machine.numbers.least)(lambda c, a, b: numbers.extreme(c, "min", a, b))
_emits(machine.numbers.most)(lambda c, a, b: numbers.extreme(c, "max", a, b))
_emits(machine.numbers.to_float)(lambda c, number: Dyn(FLOAT.type, numbers.real(c, number)))
_emits(machine.numbers.libm)(lambda c, name, *arguments: numbers.libm(c, known(name), arguments))
_emits(machine.numbers.to_int)(numbers.truncate)

_emits(machine.raw.word_of)(lambda c, value: Dyn(ints(), c.word(value)))

_emits(machine.states.argument)(boundary.argument)
_emits(machine.states.state_of)(boundary.state_of)
_emits(machine.states.clear_arena)(carry.clear_arena)
_emits(machine.states.write_state)(carry.write_state)
_emits(machine.states.read_state)(carry.read_state)
_emits(machine.states.current_state)(carry.current_state)
_emits(machine.states.as_pooled)(lambda c, word: c.from_word(c.raw(word), c.image.frozen_text.type))
_emits(machine.states.look_up)(lambda c, table, key, hint: carry.look_up(c, known(table), key, hint))


@_emits(isinstance)
def _isinstance(c: Emitter, value: Value, classes: Value, /) -> Value:
    if scoped(value) and not isinstance(value, Pack) and not c.in_prelude:
        raise Unsupported("the class of a generator or an inner function")
    try:
        return flow.among(c, value, lambda kind: issubclass(kind.cls, known(classes)))
    except TypeError:
        c.give_up()


@_emits(type)
def _type(c: Emitter, value: Value, /) -> Value:
    if scoped(value):
        raise Unsupported("the class of a generator or an inner function")
    return flow.cases(c, value, lambda one: Const(class_of(one)))


@_emits(getattr)
def _getattr(c: Emitter, owner: Value, name: Value, /) -> Value:
    return objects.by_name(c, owner, name, partial(objects.attribute, c))


@_emits(hasattr)
def _hasattr(c: Emitter, owner: Value, name: Value, /) -> Value:
    def ask(one: Value) -> Value:
        if class_of(one) not in (*machine.markers.MODELS, bool, float, type(None)):
            raise Unsupported("hasattr on anything but built-in values")
        return Const(any(known(name) in vars(base) for base in class_of(one).__mro__))

    return flow.cases(c, owner, ask)


@_emits(setattr)
def _setattr(c: Emitter, owner: Value, name: Value, value: Value, /, *, forced: bool = False) -> Value:
    return objects.by_name(c, owner, name, partial(objects.set_attribute, c, value=value, forced=forced))


_emits(object.__setattr__)(partial(_setattr, forced=True))


@_emits(machine.heap.new)
def _new(c: Emitter, cls: Value, **fields: Value) -> Value:
    counters = {
        name: Dyn(ints(SMALLEST), c.raw(value)) for name, value in fields.items() if same(value, Const(0))
    }
    return heap.struct(c, c.site(c.image.kind(known(cls), "struct")), fields | counters)


@_emits(machine.records.record)
def _record(c: Emitter, pairs: Value) -> Value:
    return records.dictionary(c, lambda add: iteration.pairs(c, pairs, add, 0))


@_emits(machine.control.holds)
def _holds(c: Emitter, value: Value, test: Value) -> Value:
    return Const(any(known(test)(site.kind.cls) for site in heap.reachable(c, c.image.type_of(value))))


@_emits(machine.control.holds_other_than, 0)
def _holds_other_than(c: Emitter, sequence: Value, cls: Value) -> Value:
    allowed = known(cls) if isinstance(known(cls), tuple) else (known(cls),)
    kinds = heap.contents(c, sequence).kinds
    return Const(any(kind.cls not in allowed or kind.is_huge for kind in kinds))


@_emits(machine.numbers.wrapping)
def _wrapping(c: Emitter, instruction: Value, a: Value, b: Value) -> Value:
    left, right = numbers.integer(c, a).ssa, numbers.integer(c, b).ssa
    return Dyn(ints(), c.op(f"{known(instruction)} i64 {left}, {right}"))


@_emits(machine.numbers.count_bits)
def _count_bits(c: Emitter, name: Value, word: Value) -> Value:
    arguments = f"i64 {numbers.integer(c, word).ssa}" + ("" if known(name) == "ctpop" else ", i1 false")
    return Dyn(ints(0, 64), c.op(f"call i64 @llvm.{known(name)}.i64({arguments})"))


@_emits(machine.raw.address)
def _address(c: Emitter, value: Value) -> Value:
    return Dyn(ints(0, PAYLOAD + 1), c.op(f"and i64 {c.word(value)}, {PAYLOAD}"))


@_emits(machine.raw.items_of, 0)
def _items_of(c: Emitter, sequence: Value) -> Value:
    return Dyn(ints(0, PAYLOAD + 1), c.op(f"ptrtoint ptr {heap.data(c, sequence)} to i64"))


@_emits(machine.heap.clone)
def _clone(c: Emitter, instance: Value, change: Value) -> Value:
    def copy(one: Value) -> Value:
        kind = heap.kind_of(c, one)
        hooked = any(_COPY_HOOKS & vars(base).keys() for base in kind.cls.__mro__[:-1])
        if hooked or not is_plain_class(kind.cls):
            raise Unsupported(f"a copy of a {kind.cls.__name__}")
        names = heap.slot_names(c, one)
        fields = {
            name: calls.call(c, change, [flow.bound(c, heap.field(c, one, name))], {}) for name in names
        }
        return heap.struct(c, c.site(kind), fields)

    return flow.cases(c, instance, copy)


@_emits(callable)
def _callable(c: Emitter, value: Value, /) -> Value:
    def is_callable(kind: Kind) -> bool:
        return kind.cls is Closure or any("__call__" in vars(base) for base in kind.cls.__mro__)

    return flow.among(c, value, is_callable)


@_emits(machine.raw.peek)
def _peek(c: Emitter, address: Value, index: Value) -> Value:
    return Dyn(ints(), c.op(f"load i64, ptr {_word_at(c, address, index)}"))


@_emits(machine.raw.poke)
def _poke(c: Emitter, address: Value, index: Value, number: Value) -> None:
    real = class_of(number) is float
    word = c.raw(number) if real else numbers.integer(c, number).ssa
    c.store(word, _word_at(c, address, index), ITEM, "double" if real else "i64")


@_emits(machine.raw.copy_words)
def _copy_words(c: Emitter, target: Value, source: Value, count: Value) -> None:
    runs = ", ".join(f"ptr {_word_at(c, address)}" for address in (target, source))
    c.do(f"call void @llvm.memcpy.p0.p0.i64({runs}, i64 {c.op(f'shl i64 {c.raw(count)}, 3')}, i1 false)")


@_emits(machine.raw.copy_lanes)
def _copy_lanes(c: Emitter, target: Value, source: Value, count: Value) -> None:
    heap.copy(c, _word_at(c, target), _word_at(c, source), count)


def _compare_lanes(
    c: Emitter, predicate: Value, first: Value, second: Value, *, spread: bool = False
) -> Value:
    vector = f"<{LANES} x i64>"
    words = c.op(f"load {vector}, ptr {_word_at(c, first)}, align 8")
    if spread:
        others = c.op(f"insertelement {vector} poison, i64 {c.raw(second)}, i64 0")
        others = c.op(f"shufflevector {vector} {others}, {vector} poison, <{LANES} x i32> zeroinitializer")
    else:
        others = c.op(f"load {vector}, ptr {_word_at(c, second)}, align 8")
    flags = c.op(f"icmp {known(predicate)} {vector} {words}, {others}")
    bits = c.op(f"bitcast <{LANES} x i1> {flags} to i{LANES}")
    return Dyn(ints(0, 2**LANES - 1), c.op(f"zext i{LANES} {bits} to i64"))


_emits(machine.raw.compare_lanes)(_compare_lanes)
_emits(machine.raw.compare_lanes_to)(partial(_compare_lanes, spread=True))


@_emits(machine.raw.sort_words)
def _sort_words(c: Emitter, address: Value, count: Value) -> None:
    c.do(f"call fastcc void @sort(ptr {_word_at(c, address)}, i64 {numbers.integer(c, count).ssa})")


def _word_at(c: Emitter, address: Value, index: Value | None = None) -> str:
    base = c.op(f"inttoptr i64 {numbers.integer(c, address).ssa} to ptr")
    return heap.offset(c, base, index) if index else base


@_emits(machine.control.recall)
def _recall(c: Emitter, function: Value, annotation: Value, otherwise: Value, *values: Value) -> Value:
    return recall.recall(c, known(function), known(annotation), otherwise, values)


@_emits(machine.control.by_kind)
def _by_kind(c: Emitter, value: Value, function: Value) -> Value:
    return flow.cases(c, value, lambda one: calls.call(c, function, [one], {}))
