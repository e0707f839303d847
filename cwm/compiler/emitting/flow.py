"""Branches, joins and loops, straight into SSA form.

A shape is a value with its registers left out: it says what is constant, and what a phi or a parameter carries.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, reduce
from typing import NoReturn, TypeAlias, TypeVar

from cwm.compiler.emitting.emitter import LIKELY, Block, Emitter, Label, Unreachable
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.kinds import BOOL, Fact, Kind, Type, ints
from cwm.compiler.inference.values import (
    NONE,
    UNBOUND,
    Const,
    Dyn,
    Operand,
    Pack,
    Variable,
    exploded,
    same,
    scoped,
)
from cwm.compiler.words import HIGH

T = TypeVar("T")
#: What emits one path through the code, and gives the value that it ends with.
Path: TypeAlias = Callable[[], Operand | None]

#: Loops that turn less often than this in all need no fuel.
_FREE_TRIPS = 4096
_TOO_LONG = "a loop that runs longer than a step may"


def attempt(c: Emitter, action: Callable[[], object]) -> None:
    """Emit one path to its end. If it meets something unsupported, it gives up there."""
    saved = c.frame, c.handlers, c.trips, c.loops
    try:
        action()
    except Unreachable:
        pass
    except Unsupported as error:
        c.close(f"br label {c.exit(str(error))}")
    c.frame, c.handlers, c.trips, c.loops = saved


def jump(c: Emitter, label: Label, value: Operand | None = None) -> None:
    label.edges.append((c.block, c.env, value or NONE))


def reach(c: Emitter, label: Label, action: Path) -> None:
    """Emit a path that goes on to a label, with the value that it gives."""
    attempt(c, lambda: jump(c, label, action()))


def arm(c: Emitter, start: Label, end: Label, action: Path) -> None:
    """Emit the path between two labels, if anything leads to it."""
    if start.edges:
        land(c, start)
        reach(c, end, action)


def meet(c: Emitter, label: Label, action: Path) -> Operand:
    """Emit a path to a label, and go on from there."""
    reach(c, label, action)
    return land(c, label)


def either(c: Emitter, yes: Label, no: Label, then: Path, otherwise: Path) -> Operand:
    """Emit the paths from two labels, and go on from where they meet."""
    arm(c, yes, done := Label(), then)
    arm(c, no, done, otherwise)
    return land(c, done)


def land(c: Emitter, label: Label) -> Operand:
    """Go on from a label, with the variables and the values of its edges merged."""
    if not label.edges:
        raise Unreachable
    blocks, envs, results = zip(*label.edges, strict=True)
    if len(blocks) == 1:
        c.block, c.env = blocks[0], envs[0]
        return results[0]  # type: ignore[no-any-return]
    phis: list[tuple[Dyn, list[str]]] = []
    c.block, c.env = c.new_block(), {}
    for key in [*envs[0], *sorted(c.unit.unsure - envs[0].keys())]:
        values = [env.get(key, UNBOUND) for env in envs]
        if values.count(values[0]) == len(values):
            if key in envs[0]:
                c.env[key] = values[0]
        elif key in c.unit.unsure or UNBOUND not in values:
            c.env[key] = _merge(c, blocks, values, phis)
    result = _merge(c, blocks, results, phis)
    for phi, inputs in phis:
        c.do(_phi(phi, inputs, blocks))
    for block in blocks:
        block.lines.append(f"br label %{c.block.tail}")
        block.closed = True
    return result


def fork(c: Emitter, condition: Operand, yes: Label, no: Label, hint: str = "") -> None:
    """Branch on a bool. On each side, the variables that it tested get narrower types."""
    if not isinstance(condition, Dyn):
        jump(c, yes if isinstance(condition, Const) and condition.value else no)
        return
    env, sides = c.env, (c.new_block(), c.new_block())
    c.close(f"br i1 {condition.ssa}, label %{sides[0].tail}, label %{sides[1].tail}{hint}")
    for side, label in enumerate((yes, no)):
        c.block, c.env = sides[side], env.copy()
        for subject, *types in condition.implies:
            if types[side] != subject.type and (keys := [key for key in env if env[key] is subject]):
                c.env.update(dict.fromkeys(keys, c.narrow(subject, types[side])))
        jump(c, label)


def go_on_if(c: Emitter, condition: Operand, otherwise: Label, hint: str = "") -> None:
    fork(c, condition, holds := Label(), otherwise, hint)
    land(c, holds)


def choose(
    c: Emitter, condition: Operand, then: Callable[[], Operand], otherwise: Callable[[], Operand]
) -> Operand:
    if isinstance(condition, Const):
        return then() if condition.value else otherwise()
    fork(c, condition, yes := Label(), no := Label())
    return either(c, yes, no, then, otherwise)


def first_of(
    c: Emitter,
    options: Sequence[T],
    test: Callable[[T], Operand],
    action: Callable[[T], Operand],
    otherwise: Callable[[], Operand],
) -> Operand:
    """Emit an action for each option, to run for the first that passes a test."""
    if not options:
        return otherwise()
    later = partial(first_of, c, options[1:], test, action, otherwise)
    return choose(c, test(options[0]), lambda: action(options[0]), later)


def cases(c: Emitter, value: Operand, action: Callable[[Operand], Operand]) -> Operand:
    """Emit an action once for each kind that a value may have."""
    if not isinstance(value, Dyn):
        return action(value)
    if kind := value.type.kind:
        if kind.is_huge:  # folding would go on making new ones
            raise Unsupported("an integer beyond 64 bits")
        return action(kind.only or value)
    first = value.type.kinds[0]
    return choose(
        c,
        Dyn(BOOL.type, c.is_kind(value, first)),
        lambda: cases(c, c.narrow(value, value.type.only([first])), action),
        lambda: cases(c, c.narrow(value, value.type.without(first)), action),
    )


def among(c: Emitter, value: Operand, test: Callable[[Kind], bool]) -> Operand:
    """Whether a value is of a kind that passes a test."""
    found = c.image.type_of(value)
    passed = [kind for kind in found.kinds if test(kind)]
    if not isinstance(value, Dyn) or len(passed) in (0, len(found.kinds)):
        return Const(bool(passed))
    ssa = reduce(lambda a, b: c.op(f"or i1 {a}, {b}"), [c.is_kind(value, kind) for kind in passed])
    others = found.only(kind for kind in found.kinds if kind not in passed)
    return Dyn(BOOL.type, ssa, implies=((value, found.only(passed), others),))


def negate(c: Emitter, condition: Operand) -> Operand:
    if isinstance(condition, Dyn):
        implies = tuple((subject, no, yes) for subject, yes, no in condition.implies)
        return Dyn(BOOL.type, c.op(f"xor i1 {condition.ssa}, true"), implies=implies)
    return Const(isinstance(condition, Const) and not condition.value)


def bound(c: Emitter, value: Operand, reason: str = "") -> Operand:
    """Give up if a value has not been set."""
    if value is UNBOUND:
        c.give_up(reason)
    if isinstance(value, Dyn):
        for kind in value.type.kinds:
            if isinstance(kind.only, Const) and kind.only.value is UNBOUND.value:
                if value.type.kind:
                    c.give_up(reason)
                c.guard(c.is_kind(value, kind), reason, unless=True)
                return c.narrow(value, value.type.without(kind))
    return value


def handler(c: Emitter, error: type) -> Label | None:
    return next((label for caught, label in reversed(c.handlers) if issubclass(error, caught)), None)


def throw(c: Emitter, error: type) -> NoReturn:
    """Raise an exception. A bare Exception stands for an error that only CPython can name."""
    if error is not Exception and (label := handler(c, error)):
        jump(c, label, Const(error))
        raise Unreachable
    c.give_up()


@contextmanager
def uncaught(c: Emitter) -> Iterator[None]:
    """Give up on what is raised here, since CPython would raise something else, or nothing."""
    outer, c.handlers = c.handlers, (*c.handlers, (BaseException, None))
    yield
    c.handlers = outer


def require(c: Emitter, ok: Operand, error: type) -> None:
    """Raise an exception unless a bool is true."""
    if not isinstance(ok, Dyn):
        if isinstance(ok, Const) and not ok.value:
            throw(c, error)
    elif handler(c, error):
        fork(c, ok, yes := Label(), no := Label(), LIKELY)
        land(c, no)
        attempt(c, lambda: throw(c, error))
        land(c, yes)
    else:
        c.guard(ok.ssa)


def loop(c: Emitter, turn: Callable[[Dyn], object], most: int = HIGH, expected: str = "") -> None:
    """Emit a loop of at most `most` turns. `turn` gets their count so far, and leaves by jumping out.

    Which variables a loop changes is learnt from its last pass. One that cannot be carried round is None.
    If the number of turns is `expected`, their fuel is spent at once. Only a list that grows can add to them.
    """
    if prepaid := bool(expected) and c.trips * most > _FREE_TRIPS:
        c.spend("@fuel", expected, _TOO_LONG)
    carried: Fact[dict[Variable, Operand | None]] = c.program.keep(c.place("loop"), lambda: Fact({}))
    before, shapes, first = c.env.copy(), {}, ["0"]
    for key, known in c.read(carried).items():
        if known is None:
            c.env.pop(key, None)
        elif key in before or key in c.unit.unsure:
            shapes[key] = widen(c, known, before.get(key, UNBOUND))
            first += registers(c, before.get(key, UNBOUND), shapes[key])
    entry, header = c.block, c.new_block()
    start = header.tail
    c.close(f"br label %{start}")
    c.block, phis = header, [Dyn(ints(0, most), f"%{c.name()}")]
    c.env.update({key: instance(c, shape, phis) for key, shape in shapes.items()})
    top, edges, inputs = c.env.copy(), [entry], [first]

    def go_round() -> None:
        c.unit.loops, c.loops = True, c.loops + 1
        c.trips *= max(most, 1)
        if c.trips > _FREE_TRIPS:
            c.trips = 1
            if not prepaid:
                c.spend("@fuel", 1, _TOO_LONG)
        turn(phis[0])
        if learnt := _changes(c, before, top, shapes):
            carried.set(carried.value | learnt)
            raise Unreachable
        again = [c.op(f"add nuw nsw i64 {phis[0].ssa}, 1")]
        for key, shape in shapes.items():
            again += registers(c, c.env.get(key, UNBOUND), shape)
        inputs.append(again)
        edges.append(c.block)
        c.close(f"br label %{start}")

    attempt(c, go_round)
    header.lines[1:1] = [_phi(phi, column, edges) for phi, *column in zip(phis, *inputs, strict=True)]


def _changes(
    c: Emitter, before: dict[Variable, Operand], top: dict[Variable, Operand], shapes: dict[Variable, Operand]
) -> dict[Variable, Operand | None]:
    """The variables that do not fit what the top of a loop assumed."""
    learnt: dict[Variable, Operand | None] = {}
    for key in [*top, *sorted((c.unit.unsure & c.env.keys()) - top.keys())]:
        value = c.env.get(key, UNBOUND)
        if same(value, top.get(key, UNBOUND)):
            continue
        if scoped(value):
            if key in top:
                learnt[key] = None
            continue
        shape = widen(c, shapes.get(key) or shape_of(before.get(key, UNBOUND)), value)
        if key not in shapes or not same(shape, shapes[key]):
            learnt[key] = shape
    return learnt


def shape_of(value: Operand) -> Operand:
    if isinstance(value, Pack):
        return Pack(value.cls, tuple(map(shape_of, value.items)))
    return Dyn(value.type) if isinstance(value, Dyn) else value


def widen(c: Emitter, shape: Operand | None, value: Operand) -> Operand:
    """A shape that holds all that `shape` does, and `value` too."""
    if shape is None:
        return shape_of(value)
    if not isinstance(shape, Dyn | Pack) and same(shape, value):
        return shape
    if packs := _alike([shape, value]):
        pairs = zip(*(one.items for one in packs), strict=True)
        return Pack(packs[0].cls, tuple(widen(c, *pair) for pair in pairs))
    return Dyn(c.image.type_of(shape).widened(c.image.type_of(value)))


def registers(c: Emitter, value: Operand, shape: Operand) -> list[str]:
    """What must be passed for a value under a shape."""
    if isinstance(shape, Pack) and isinstance(value := exploded(value, len(shape.items)), Pack):
        return [ssa for pair in zip(value.items, shape.items, strict=True) for ssa in registers(c, *pair)]
    return [c.convert(value, shape.type)] if isinstance(shape, Dyn) else []


def instance(c: Emitter, shape: Operand, made: list[Dyn]) -> Operand:
    """A value of some shape, in new registers, which are added to `made`."""
    if isinstance(shape, Pack):
        return Pack(shape.cls, tuple(instance(c, item, made) for item in shape.items))
    if isinstance(shape, Dyn):
        made.append(Dyn(shape.type, f"%{c.name()}"))
        return made[-1]
    return shape


def leaves(shape: Operand | None) -> Iterator[Type]:
    """The types of a shape's registers."""
    if isinstance(shape, Pack):
        for item in shape.items:
            yield from leaves(item)
    elif isinstance(shape, Dyn):
        yield shape.type


def learn(fact: Fact[Type], found: Type) -> None:
    fact.set(fact.value.widened(found))


def _alike(values: Sequence[Operand]) -> list[Pack]:
    """The values as Packs, if they all have one class and length."""
    most = max((len(value.items) for value in values if isinstance(value, Pack)), default=4)
    packs = [one for value in values if isinstance(one := exploded(value, most), Pack)]
    forms = {(one.cls, len(one.items)) for one in packs}
    return packs if len(packs) == len(values) and len(forms) == 1 else []


def _merge(
    c: Emitter, blocks: Sequence[Block], values: Sequence[Operand], phis: list[tuple[Dyn, list[str]]]
) -> Operand:
    first = values[0]
    if packs := _alike(values) if not isinstance(first, Dyn) else []:
        if isinstance(first, Const) and all(same(first, value) for value in values):
            return first
        columns = zip(*(one.items for one in packs), strict=True)
        return Pack(packs[0].cls, tuple(_merge(c, blocks, column, phis) for column in columns))
    is_one = all(same(first, value) for value in values)
    if is_one and (not isinstance(first, Dyn) or values.count(first) == len(values)):
        return first
    found = reduce(Type.__or__, map(c.image.type_of, values))
    origin = first.origin or first if is_one and isinstance(first, Dyn) else None
    if origin and found.kinds == origin.type.kinds:  # else some of its kinds have been ruled out
        return origin
    here, inputs = c.block, []
    for c.block, value in zip(blocks, values, strict=True):
        inputs.append(c.convert(value, found))
    c.block = here
    phis.append((Dyn(found, f"%{c.name()}", origin), inputs))
    return phis[-1][0]


def _phi(phi: Dyn, inputs: Sequence[str], blocks: Sequence[Block]) -> str:
    pairs = ", ".join(f"[{ssa}, %{block.tail}]" for ssa, block in zip(inputs, blocks, strict=True))
    return f"{phi.ssa} = phi {phi.type.llvm} {pairs}"
