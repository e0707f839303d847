"""Native functions. Each is emitted again until nothing that it relied on has changed."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from types import MethodType
from typing import Any

from cwm.compiler.emitting import flow, heap, variables
from cwm.compiler.emitting.compilation import Compilation, Unit
from cwm.compiler.emitting.emitter import Consumer, Emitter, InlinedCall, Unreachable
from cwm.compiler.errors import TooLarge, Unsupported
from cwm.compiler.inference.kinds import BOOL, Fact
from cwm.compiler.inference.values import (
    UNBOUND,
    Closure,
    Const,
    Dyn,
    Lazy,
    Operand,
    Pack,
    Scope,
    Variable,
    same,
    scoped,
)
from cwm.compiler.primitives.draws import Waiting
from cwm.compiler.reading.definitions import definition_of

#: The most Python frames that native code stands in for: well short of CPython's limit.
_DEEPEST = 600
_MOST_UNITS = 400
#: In place of the code of a reason: the call waits for a draw.
_WAITING = -2
#: The constants that calls of one unit may differ in.
_PASSED = (int, float, str, tuple, range, frozenset)


def start(
    walker: type[Emitter], program: Compilation, function: Any, arguments: dict[str, Operand]
) -> list[Unit]:
    """Compile a function and all that it calls. The function comes first in the result."""
    root = _unit(program, None, Scope(definition_of(function), 0, None, function), [*arguments], {}, 0)
    root.takes.set(Pack(tuple, tuple(arguments.values())))
    while stale := [unit for unit in called([root]) if unit.stale]:
        _settle(walker, program, stale[0])
    return called([root])


def call(c: Emitter, origin: Scope, bound: dict[str, Operand], frames: int) -> Operand | None:
    """Emit a real call; or None, if the function can only be inlined.

    The variables that closures use go in as further arguments, and come back if they are rebound.
    """
    lifted = captured(c, origin, bound)
    if lifted is None or c.read(_must_inline(c, origin)):
        return None
    given = Pack(tuple, (*bound.values(), *(c.env.get(key, UNBOUND) for key in lifted)))
    sorts = tuple(_sort(c, value, origin.definition.in_prelude) for value in given.items)
    key = (origin.definition, origin.function, origin.path, tuple(bound), tuple(lifted), sorts)
    unit = _unit(c.program, key, origin, [*bound], lifted, c.frame.line)
    _learn(c, unit.takes, given)
    if unit.gives.value is None:  # else it can wait until more is known
        _settle(type(c), c.program, unit)
    takes, gives = c.read(unit.takes), c.read(unit.gives)
    assert takes
    c.unit.callees.append(unit)
    passed = _typed(c, given, takes)
    if not origin.definition.in_prelude or unit in c.program.active:
        c.spend("@fuel", 1, "more calls than a step may make")
    depth = c.op(f"add i64 %depth, {frames}")
    returned = c.op(f"call fastcc {result_type(unit)} @{unit.name}({', '.join([f'i64 {depth}', *passed])})")
    _require_return(c, c.op(f"extractvalue {result_type(unit)} {returned}, 0"))
    if gives is None:
        c.give_up()
    registers: list[Dyn] = []
    results = flow.instance(c, gives, registers)
    for index, register in enumerate(registers, 1):
        c.do(f"{register.ssa} = extractvalue {result_type(unit)} {returned}, {index}")
    assert isinstance(results, Pack)
    c.env.update(zip(unit.outputs, results.items[1:], strict=True))
    return results.items[0]


def wait(c: Emitter) -> None:
    """Fail as a call does that gives up, but for a reason of its own."""
    c.do(f"store i64 {_WAITING}, ptr @reason")
    c.close(f"br label {c.exit()}")
    raise Unreachable


def _require_return(c: Emitter, has_returned: str) -> None:
    if label := next((label for caught, label in c.handlers if caught == (Waiting,)), None):
        is_waiting = c.op(f"icmp eq i64 {c.op('load i64, ptr @reason')}, {_WAITING}")
        c.guard(c.op(f"or i1 {has_returned}, {is_waiting}"))
        c.do("store i64 0, ptr @reason")
        flow.go_on_if(c, Dyn(BOOL.type, has_returned), label)
    else:
        c.guard(has_returned)


def captured(c: Emitter, origin: Scope, bound: dict[str, Operand]) -> dict[Variable, bool] | None:
    """The variables of enclosing calls that a call can reach, and whether each may be rebound."""
    lifted: dict[Variable, bool] = {}
    closures = [Closure(origin), *(inner for value in bound.values() for inner in scoped(value))]
    return lifted if all(_lift(c, one, lifted) for one in closures) else None


def result_type(unit: Unit) -> str:
    """Whether the call succeeded, and then the registers of its result."""
    return "{" + ", ".join(["i1", *(found.llvm for found in flow.leaves(unit.gives.value))]) + "}"


def called(units: list[Unit], shunned: Unit | None = None) -> list[Unit]:
    """Some units, and all that they lead to without passing through one."""
    found = [*units]
    for unit in found:
        found += [callee for callee in dict.fromkeys(unit.callees) if callee not in (*found, shunned)]
    return found


def _unit(
    program: Compilation,
    key: Hashable,
    origin: Scope,
    names: list[str],
    lifted: dict[Variable, bool],
    line: int,
) -> Unit:
    if key not in program.units:
        if len(program.units) == _MOST_UNITS:
            raise TooLarge
        symbol = f"f{len(program.units)}"
        scope = replace(origin, path=program.paths.setdefault(symbol, len(program.paths) + 1))
        inputs = [*((scope.path, name) for name in names), *lifted]
        outputs = [variable for variable, rebound in lifted.items() if rebound]
        program.units[key] = Unit(symbol, scope, line, inputs, outputs, unsure=set(outputs))
    return program.units[key]


def _settle(walker: type[Emitter], program: Compilation, unit: Unit) -> None:
    if unit not in program.active:
        program.active.append(unit)
        while unit.stale:
            unit.stale, unit.loops, unit.callees = False, False, []
            _emit(walker, program, unit)
            for callee in unit.callees:
                _settle(walker, program, callee)
        program.active.pop()


def _emit(walker: type[Emitter], program: Compilation, unit: Unit) -> None:
    c = walker(program, unit, InlinedCall(unit.scope, None, unit.line))
    parameters: list[Dyn] = []
    takes = c.read(unit.takes)
    assert isinstance(takes, Pack)
    for variable, shape in zip(unit.inputs, takes.items, strict=True):
        c.env[variable] = flow.instance(c, shape, parameters)

    def run() -> None:
        c.guard(c.op(f"icmp ult i64 %depth, {_DEEPEST}"), "recursion that is too deep")
        items = heap.sequence_of(c, list, []) if unit.scope.definition.is_generator else None
        if items:
            c.frame.consumer = Consumer(partial(_collect, c, items), 20)
        returned = c.body()
        result = items or returned
        results = Pack(tuple, (result, *(c.env.get(key, UNBOUND) for key in unit.outputs)))
        if scoped(results) or any(_keeps_closure(c, shape) for shape in (takes, results)):
            _must_inline(c, unit.scope).set(True)
            raise Unsupported("a generator or an inner function that leaves its call")
        gives = _learn(c, unit.gives, results)
        packed, returns = "poison", result_type(unit)
        for index, part in enumerate(["i1 true", *_typed(c, results, gives)]):
            packed = c.op(f"insertvalue {returns} {packed}, {part}, {index}")
        c.close(f"ret {returns} {packed}")

    flow.attempt(c, run)
    signature = ", ".join(["i64 %depth", *(f"{one.type.llvm} {one.ssa}" for one in parameters)])
    unit.body = f"({signature}) nounwind {{\n{c.finish(f'ret {result_type(unit)} zeroinitializer')}\n}}"


def _typed(c: Emitter, value: Operand, shape: Operand) -> list[str]:
    """The registers that pass a value under a shape, each with its type."""
    pairs = zip(flow.leaves(shape), flow.registers(c, value, shape), strict=True)
    return [f"{found.llvm} {ssa}" for found, ssa in pairs]


def _collect(c: Emitter, items: Operand, item: Operand) -> None:
    heap.push(c, items, item)
    heap.raise_fence(c)


def _keeps_closure(c: Emitter, shape: Operand) -> bool:
    """Whether a container may carry a closure out of the native call that has its variables."""
    held = (
        c.read(slot)
        for found in flow.leaves(shape)
        for site in heap.reachable(c, found)
        for slot in list(site.slots.values())
    )
    return any(scoped(Dyn(found)) for found in held)


def _learn(c: Emitter, fact: Fact[Operand | None], value: Operand) -> Operand:
    wider = flow.widen(c, fact.value, value)
    if fact.value is None or not same(wider, fact.value):
        fact.set(wider)
    return wider


def _must_inline(c: Emitter, scope: Scope) -> Fact[bool]:
    return c.program.keep(scope.definition, lambda: Fact(False))


def _lift(c: Emitter, closure: Closure | Lazy, lifted: dict[Variable, bool]) -> bool:
    """Collect the variables that a closure uses, and whether each may be rebound. Generators cannot be lifted."""
    if isinstance(closure, Lazy):
        return False
    scope = closure.scope
    wanted = {
        (scope.path, name): False for name in sorted(scope.definition.locals) if (scope.path, name) in c.env
    }
    for name in scope.definition.free:
        if owner := scope.parent and scope.parent.owner(name):
            wanted[owner.path, name] = name in owner.definition.rebinds
    for key, rebound in wanted.items():
        if key not in lifted:
            lifted[key] = rebound
            if key not in c.env:
                variables.doubt(c, key)
            if not all(_lift(c, inner, lifted) for inner in scoped(c.env.get(key, UNBOUND))):
                return False
    return True


def _sort(c: Emitter, value: Operand, deep: bool) -> Hashable:
    """What must agree for two calls to share a unit. There are finitely many sorts, so recursion ends."""
    if isinstance(value, Const) and not isinstance(value.value, _PASSED):
        return id(value.value)
    if isinstance(value, Pack) and (value.cls is MethodType or scoped(value)):
        return tuple(_sort(c, item, deep) for item in value.items)
    found = c.image.type_of(value)
    outer = frozenset(
        (site.kind, site.sealed, site.frozen and site.kind.cls in (list, dict, set)) for site in found.sites
    )
    return (outer, frozenset(site.kind for site in heap.reachable(c, found))) if deep else outer
