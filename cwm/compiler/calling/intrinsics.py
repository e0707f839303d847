"""The calls that are emitted directly: the prelude's intrinsics, and the builtins that ask about types."""

from functools import partial

from cwm.compiler import primitives
from cwm.compiler.calling import construction, reflection, units
from cwm.compiler.calling.handlers import emits
from cwm.compiler.emitting import flow, heap, numbers
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.inference.kinds import FLOAT, INT, ints
from cwm.compiler.inference.values import NONE, UNBOUND, Const, Dyn, Lazy, Operand, Pack, class_of, same
from cwm.compiler.operations import attributes, instances, iteration, operators, records
from cwm.compiler.operations.folding import known
from cwm.compiler.states import boards, carry
from cwm.compiler.tables import recall
from cwm.compiler.words import ITEM, LANES, PAYLOAD, SMALLEST
from cwm.contract import abi

emits(len)(operators.size)
emits(bool)(lambda c, value=NONE, /: operators.truth(c, value))
emits(slice)(lambda c, a, b=None, step=NONE, /: Pack(slice, (a, b, step) if b else (NONE, a, NONE)))
emits(super)(lambda c, cls, owner, /: Pack(super, (cls, owner)))
emits(isinstance)(reflection.is_instance)
emits(type)(reflection.class_)
emits(callable)(reflection.is_callable)
emits(getattr)(reflection.get_attribute)
emits(hasattr)(reflection.has_attribute)
emits(setattr)(reflection.set_attribute)
emits(vars)(reflection.variables_of)
emits(object.__new__)(construction.blank)
emits(object.__setattr__)(partial(reflection.set_attribute, forced=True))

emits(primitives.control.give_up)(lambda c, reason=None: c.give_up(known(reason) if reason else ""))
emits(primitives.control.is_constant)(
    lambda c, value: Const(isinstance(value, Const) or getattr(value, "bare", False))
)
emits(primitives.control.is_int)(lambda c, value: flow.among(c, value, lambda kind: kind is INT))
emits(primitives.control.is_argument)(carry.is_argument)
emits(primitives.control.is_lazy)(lambda c, value: flow.among(c, value, lambda kind: kind.cls is Lazy))
emits(primitives.control.is_loop)(lambda c, value: Const(class_of(value) in iteration.LOOPS))
emits(primitives.control.is_pooled)(recall.is_pooled)
emits(primitives.control.each)(lambda c, items: Pack(iteration.Each, (items,)))
emits(primitives.control.turns)(lambda c, count: Pack(iteration.Turns, (count,)))

emits(primitives.draws.wait)(units.wait)

emits(primitives.heap.indices, 0)(lambda c, sequence: Pack(iteration.Indices, (sequence,)))
emits(primitives.heap.wrap)(lambda c, cls, *items: Pack(known(cls), items))
emits(primitives.heap.size, 0)(heap.length)
emits(primitives.heap.at, 0)(heap.item)
emits(primitives.heap.put, 0)(heap.put)
emits(primitives.heap.expect, 0)(heap.expect)
emits(primitives.heap.put_expected, 0)(heap.put_expected)
emits(primitives.heap.push, 0)(heap.push)
emits(primitives.heap.blank)(lambda c, cls, count: heap.blank(c, known(cls), count))
emits(primitives.heap.resize, 0)(heap.resize)
emits(primitives.heap.blit, 0, 2)(heap.blit)
emits(primitives.heap.excerpt, 1)(lambda c, cls, *rest: heap.excerpt(c, known(cls), *rest))
emits(primitives.heap.touch)(heap.touch)

emits(primitives.objects.clone)(reflection.clone)
emits(primitives.objects.own_names)(lambda c, owner: Const(tuple(instances.names(c, owner))))
emits(primitives.objects.names_in_order)(lambda c, owner: Const(tuple(instances.names_in_order(c, owner))))
emits(primitives.objects.has_own)(lambda c, owner, name: instances.has(c, owner, known(name)))
emits(primitives.objects.own)(lambda c, owner, name: instances.own(c, owner, known(name)))
emits(primitives.objects.set_own)(
    lambda c, owner, name, value: attributes.set_own(c, owner, known(name), value)
)

emits(primitives.records.keys_of)(lambda c, record: Const(heap.kind_of(c, record).keys))
emits(primitives.records.field)(lambda c, record, key: flow.bound(c, heap.field(c, record, known(key))))
emits(primitives.records.set_field)(
    lambda c, record, key, value: heap.set_field(c, record, known(key), value)
)
emits(primitives.records.has)(lambda c, record, key: records.has(c, record, known(key)))
emits(primitives.records.change)(
    lambda c, record, key, value=UNBOUND: records.change(c, record, known(key), value)
)
emits(primitives.records.present)(records.present)
emits(primitives.records.version_of)(records.version)
emits(primitives.records.make_room)(records.make_room)

emits(primitives.numbers.least)(lambda c, a, b: numbers.extreme(c, "min", a, b))
emits(primitives.numbers.most)(lambda c, a, b: numbers.extreme(c, "max", a, b))
emits(primitives.numbers.to_float)(lambda c, number: Dyn(FLOAT.type, numbers.real(c, number)))
emits(primitives.numbers.libm)(lambda c, name, *arguments: numbers.libm(c, known(name), arguments))
emits(primitives.numbers.to_int)(numbers.truncate)

emits(primitives.raw.word_of)(lambda c, value: Dyn(ints(), c.word(value)))

emits(primitives.states.argument)(boards.argument)
emits(primitives.states.state_of)(boards.state_of)
emits(primitives.states.clear_arena)(carry.clear_arena)
emits(primitives.states.write_state)(carry.write_state)
emits(primitives.states.read_state)(carry.read_state)
emits(primitives.states.current_state)(carry.current_state)
emits(primitives.states.as_pooled)(lambda c, word: c.from_word(c.raw(word), c.image.frozen_text.type))
emits(primitives.states.look_up)(lambda c, table, *rest: carry.look_up(c, known(table), *rest))


@emits(primitives.draws.reads_tape)
def _reads_tape(c: Emitter) -> None:
    if not c.program.draws:
        c.give_up("a random draw")
    c.unit.reads_tape = True


@emits(primitives.heap.new)
def _new(c: Emitter, cls: Operand, **fields: Operand) -> Operand:
    counters = {
        name: Dyn(ints(SMALLEST), c.raw(value)) for name, value in fields.items() if same(value, Const(0))
    }
    return heap.struct(c, c.site(c.image.kind(known(cls), "struct")), fields | counters)


@emits(primitives.records.record)
def _record(c: Emitter, pairs: Operand) -> Operand:
    return records.dictionary(c, lambda add: iteration.pairs(c, pairs, add, 0))


@emits(primitives.control.holds)
def _holds(c: Emitter, value: Operand, test: Operand) -> Operand:
    return Const(any(known(test)(site.kind.cls) for site in heap.reachable(c, c.image.type_of(value))))


@emits(primitives.control.holds_other_than, 0)
def _holds_other_than(c: Emitter, sequence: Operand, cls: Operand) -> Operand:
    allowed = known(cls) if isinstance(known(cls), tuple) else (known(cls),)
    kinds = heap.contents(c, sequence).kinds
    return Const(any(kind.cls not in allowed or kind.is_huge for kind in kinds))


@emits(primitives.numbers.wrapping)
def _wrapping(c: Emitter, instruction: Operand, a: Operand, b: Operand) -> Operand:
    left, right = numbers.integer(c, a).ssa, numbers.integer(c, b).ssa
    return Dyn(ints(), c.op(f"{known(instruction)} i64 {left}, {right}"))


@emits(primitives.numbers.count_bits)
def _count_bits(c: Emitter, name: Operand, word: Operand) -> Operand:
    arguments = f"i64 {numbers.integer(c, word).ssa}" + ("" if known(name) == "ctpop" else ", i1 false")
    return Dyn(ints(0, 64), c.op(f"call i64 @llvm.{known(name)}.i64({arguments})"))


@emits(primitives.raw.address)
def _address(c: Emitter, value: Operand) -> Operand:
    return Dyn(ints(0, PAYLOAD + 1), c.op(f"and i64 {c.word(value)}, {PAYLOAD}"))


@emits(primitives.raw.identity_of)
def _identity_of(c: Emitter, value: Operand) -> Operand | None:
    for site in heap.sites(c, value):
        site.told_apart.set(True)
    return _address(c, value)


@emits(primitives.control.may_show_sharing)
def _may_show_sharing(c: Emitter, value: Operand) -> Operand:
    sites = heap.reachable(c, c.image.type_of(value))
    return Const(any(c.read(site.written) or c.read(site.told_apart) for site in sites if not site.frozen))


@emits(primitives.raw.buffer)
def _buffer(c: Emitter, name: Operand) -> Operand:
    return Dyn(ints(0, PAYLOAD + 1), f"ptrtoint (ptr {c.buffer(known(name), abi.ANSWER_WORDS // 2)} to i64)")


@emits(primitives.raw.items_of, 0)
def _items_of(c: Emitter, sequence: Operand) -> Operand:
    return Dyn(ints(0, PAYLOAD + 1), c.op(f"ptrtoint ptr {heap.data(c, sequence)} to i64"))


@emits(primitives.raw.peek)
def _peek(c: Emitter, address: Operand, index: Operand) -> Operand:
    return Dyn(ints(), c.op(f"load i64, ptr {_word_at(c, address, index)}"))


@emits(primitives.raw.poke)
def _poke(c: Emitter, address: Operand, index: Operand, number: Operand) -> None:
    real = class_of(number) is float
    word = c.raw(number) if real else numbers.integer(c, number).ssa
    c.store(word, _word_at(c, address, index), ITEM, "double" if real else "i64")


@emits(primitives.raw.copy_words)
def _copy_words(c: Emitter, target: Operand, source: Operand, count: Operand) -> None:
    runs = ", ".join(f"ptr {_word_at(c, address)}" for address in (target, source))
    c.do(f"call void @llvm.memcpy.p0.p0.i64({runs}, i64 {c.op(f'shl i64 {c.raw(count)}, 3')}, i1 false)")


@emits(primitives.raw.copy_lanes)
def _copy_lanes(c: Emitter, target: Operand, source: Operand, count: Operand) -> None:
    heap.copy(c, _word_at(c, target), _word_at(c, source), count)


def _compare_lanes(
    c: Emitter, predicate: Operand, first: Operand, second: Operand, *, spread: bool = False
) -> Operand:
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


emits(primitives.raw.compare_lanes)(_compare_lanes)
emits(primitives.raw.compare_lanes_to)(partial(_compare_lanes, spread=True))


@emits(primitives.raw.sort_words)
def _sort_words(c: Emitter, address: Operand, count: Operand) -> None:
    c.do(f"call fastcc void @sort(ptr {_word_at(c, address)}, i64 {numbers.integer(c, count).ssa})")


def _word_at(c: Emitter, address: Operand, index: Operand | None = None) -> str:
    base = c.op(f"inttoptr i64 {numbers.integer(c, address).ssa} to ptr")
    return heap.offset(c, base, index) if index else base


@emits(primitives.control.recall)
def _recall(
    c: Emitter, function: Operand, annotation: Operand, otherwise: Operand, *values: Operand
) -> Operand:
    return recall.recall(c, known(function), known(annotation), otherwise, values)


@emits(primitives.control.by_kind)
def _by_kind(c: Emitter, value: Operand, function: Operand) -> Operand:
    return flow.cases(c, value, lambda one: c.call(function, [one], {}))


@emits(primitives.control.forward)
def _forward(c: Emitter, function: Operand, keywords: Operand, *arguments: Operand) -> Operand:
    pairs = [
        iteration.unpack(c, pair, 2)
        for pair in iteration.unpack(c, keywords, known(heap.length(c, keywords)))
    ]
    return c.call(function, [*arguments], {known(name): value for name, value in pairs})
