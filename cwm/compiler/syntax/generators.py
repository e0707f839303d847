"""Comprehensions and generators, which are inlined into the code that takes their items."""

import ast
from collections.abc import Callable

from cwm.compiler.calling import units
from cwm.compiler.emitting import flow, heap, numbers, variables
from cwm.compiler.emitting.emitter import Consumer, Emitter, InlinedCall, Label
from cwm.compiler.emitting.variables import FRESH, PRELUDE_DEPTH
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.values import TRUE, UNBOUND, Const, Lazy, Operand, Scope, class_of, pack, same
from cwm.compiler.operations import attributes, iteration, operators, records
from cwm.compiler.prelude import core
from cwm.compiler.reading.arrays import TypedArray
from cwm.compiler.reading.definitions import HEAVY, Comprehension, define, measure
from cwm.compiler.syntax import conditions, sifting, targets
from cwm.compiler.words import MACHINE

_SOURCE = "the first iterable"


def comprehension(c: Emitter, node: Comprehension) -> Operand:
    source, outer = c.evaluate(node.generators[0].iter), c.frame
    definition = define(node, outer.scope.definition.in_prelude)
    scope = Scope(definition, c.place(node), outer.scope, outer.scope.function)
    variables.forget(c, scope)
    if isinstance(node, ast.GeneratorExp):
        if class_of(source) not in (Lazy, *iteration.LOOPS):
            source = c.run(core.started, source)
        c.env.update({(scope.path, _SOURCE): source, (scope.path, FRESH): TRUE})
        return Lazy(scope)

    def collect(add: Callable[[Operand], object], sifted: Operand | None = None) -> None:
        c.frame = InlinedCall(scope, outer, outer.line)
        _clauses(c, node, 0, source, Consumer(add, 20, sifted))
        variables.forget(c, scope)
        c.frame = outer

    if isinstance(node, ast.DictComp):
        return records.dictionary(c, lambda add: collect(lambda pair: add(*iteration.unpack(c, pair, 2))))
    if isinstance(node, ast.SetComp):
        members = c.run(set)
        collect(lambda item: attributes.send(c, members, "add", item))
        return members
    if len(node.generators) == 1 and not node.generators[0].ifs and (count := _known_length(c, source)):
        made, filled = heap.blank(c, list, count), (scope.path, "the items so far")

        def put(item: Operand) -> None:
            index = numbers.integer(c, c.env[filled])
            heap.put(c, made, index, item)
            following = c.op(f"add i64 {index.ssa}, 1")
            c.env[filled] = numbers.bounded(index.type.low + 1, index.type.high + 1, following)

        c.env[filled] = Const(0)
        collect(put)
        del c.env[filled]
        return made
    made = heap.sequence_of(c, list, [])
    collect(lambda item: heap.push(c, made, item), made)
    return made


def resume(c: Emitter, scope: Scope, consumer: Consumer) -> None:
    fresh = (scope.path, FRESH)
    variables.read(c, fresh, "a generator that is used twice")
    del c.env[fresh]
    outer, handlers, node = c.frame, c.handlers, scope.definition.node
    running = [frame.scope.definition for frame in variables.frames(c)]
    if isinstance(node, ast.FunctionDef) and not scope.definition.in_prelude and scope.definition in running:
        _run_ahead(c, scope, consumer, len(running))
        return
    if running.count(scope.definition) > PRELUDE_DEPTH:
        raise Unsupported("generators that are nested without bound")
    c.frame = InlinedCall(scope, outer, outer.line, consumer=consumer)
    c.handlers = (*handlers, (StopIteration, None))
    if isinstance(node, ast.GeneratorExp):
        source = variables.read(c, (scope.path, _SOURCE))
        del c.env[scope.path, _SOURCE]
        _clauses(c, node, 0, source, consumer)
        variables.forget(c, scope)
    else:
        c.body()
    c.frame, c.handlers = outer, handlers


def _known_length(c: Emitter, source: Operand) -> Operand | None:
    """How many items there are, if that cannot change on the way."""
    if not issubclass(class_of(source), TypedArray) and class_of(source) not in (list, tuple, str, range):
        return None
    count = operators.size(c, source)
    changing = class_of(source) is list and any(c.read(site.written) for site in heap.sites(c, source))
    return None if changing and not isinstance(count, Const) else count


def _clauses(c: Emitter, node: Comprehension, index: int, source: Operand, consumer: Consumer) -> None:
    clause, last = node.generators[index], index + 1 == len(node.generators)
    results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]

    def produce(skip: Label) -> None:
        for condition in clause.ifs:
            if last and consumer.target and condition is clause.ifs[-1]:
                sifting.sift(c, condition, results[0], lambda: consumer.target, skip)
            else:
                conditions.go_on_if(c, condition, skip)
        if last:
            values = [c.evaluate(result) for result in results]
            consumer.take(pack(values) if len(values) == 2 else values[0])
        else:
            _clauses(c, node, index + 1, c.evaluate(node.generators[index + 1].iter), consumer)

    def take(item: Operand) -> None:
        targets.assign(c, clause.target, item)
        flow.meet(c, skip := Label(), lambda: produce(skip))

    iteration.iterate(c, source, take, measure(*results, *clause.ifs)[0] + consumer.weight if last else HEAVY)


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

    def take(item: Operand) -> None:
        consumer.take(item)
        if not all(same(c.env.get(key, UNBOUND), value) for key, value in shared.items()):
            raise Unsupported(heap.FENCED)

    iteration.iterate(c, items, take, consumer.weight)
    if not c.unit.scope.definition.is_generator:
        c.store(before, "@fence", MACHINE)
