"""Records: dicts whose keys are known while compiling, so that each value has a slot and a type of its own.

A slot is unbound while its key is absent. Keys may come only in the order of the slots, which is then the dict's.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from cwm.compiler.emitting import flow, heap, numbers
from cwm.compiler.emitting.emitter import Emitter, Unreachable
from cwm.compiler.inference.kinds import Fact, ints
from cwm.compiler.inference.values import TRUE, UNBOUND, Const, Dyn, Operand, identity, same
from cwm.compiler.operations import attributes, sameness
from cwm.compiler.prelude import mappings
from cwm.compiler.words import HIGH, MACHINE, MOST_SLOTS

OUTGROWN = "a dict that gains or loses keys"
#: A record is searched key by key, which suits only a few ints.
_MOST_NUMBERS = 16


@dataclass(eq=False)
class _Plan:
    """What has been learnt of the dicts that are made at one place."""

    #: The loops around that place. In a further one, keys might come in any order.
    loops: int
    #: The keys that they gain later; None if they must be hash tables.
    spare: Fact[tuple[Hashable, ...] | None] = field(default_factory=lambda: Fact(()))


def dictionary(c: Emitter, fill: Callable[[Callable[[Operand, Operand], None]], None]) -> Operand:
    """Make a dict from the pairs that `fill` adds. If their keys turn out to be known, it is a record."""
    place = c.place("dict")
    plan = c.program.keep(place, lambda: _Plan(c.loops))
    if (spare := c.read(plan.spare)) is None:
        table = c.run(mappings.empty, Const(dict))
        fill(lambda key, value: _store(c, table, key, value))
        return table
    for variable in [variable for variable in c.env if variable[0] == place]:  # left by an exception
        del c.env[variable]
    variables: dict[Hashable, tuple[int, str]] = {}

    def add(key: Operand, value: Operand) -> None:
        name = key.value if isinstance(key, Const) and type(key.value) in (int, str) else None
        variable = variables.setdefault(name, (place, repr(name)))
        later = list(variables.values())[list(variables).index(name) + 1 :]
        misplaced = any(one in c.env for one in later) and heap.may_be_unbound(
            c, c.image.type_of(c.env.get(variable, UNBOUND))
        )
        most = MOST_SLOTS if type(name) is str else _MOST_NUMBERS
        if name is None or c.loops > plan.loops or misplaced or len(variables) > most:
            plan.spare.set(None)
            raise Unreachable
        c.unit.unsure.add(variable)
        c.env[variable] = value

    fill(add)
    if plan.spare.value is None:
        raise Unreachable
    fields = {name: c.env.pop(variable, UNBOUND) for name, variable in variables.items()}
    if keys := tuple(dict.fromkeys([*fields, *spare])):
        made: Operand = heap.struct(c, c.site(c.image.kind(dict, "struct", keys)), fields)
    else:
        made = c.run(mappings.empty, Const(dict))
    c.program.facts.update({(_Plan, site): plan for site in heap.sites(c, made)})
    return made


def has(c: Emitter, record: Operand, key: Hashable) -> Operand:
    if always_has(c, record, key):
        return TRUE
    return flow.negate(c, sameness.identical(c, heap.field(c, record, key), UNBOUND))


def present(c: Emitter, record: Operand) -> Operand:
    """A bit for each slot that is bound."""
    bits: Operand = Const(0)
    for place, key in enumerate(heap.kind_of(c, record).keys or ()):
        bit = numbers.arithmetic(c, "lshift", has(c, record, key), Const(place))
        bits = numbers.arithmetic(c, "add", bits, bit)
    return bits


def version(c: Emitter, record: Operand) -> Operand:
    """A number that changes with a record's keys, even if one is removed and then put back."""
    bits = present(c, record)
    if isinstance(bits, Const):
        return bits
    removals = c.op(f"shl i64 {c.load(_removals(c), MACHINE)}, {MOST_SLOTS}")
    return Dyn(ints(0), c.op(f"and i64 {c.op(f'or i64 {removals}, {c.raw(bits)}')}, {HIGH}"))


def always_has(c: Emitter, record: Operand, key: Hashable) -> bool:
    if key not in (heap.kind_of(c, record).keys or ()):
        return False
    return isinstance(record, Const) or not heap.may_be_unbound(c, heap.contents(c, record, key))


def has_just(c: Emitter, record: Operand, keys: tuple[Hashable, ...]) -> Operand:
    """Whether a record has some keys, in their order, and no others."""
    own = heap.kind_of(c, record).keys or ()
    if [identity(key) for key in own if key in keys] != [*map(identity, keys)]:
        return Const(False)
    return numbers.compare(c, "eq", present(c, record), Const(sum(1 << own.index(key) for key in keys)))


def change(c: Emitter, record: Operand, key: Hashable, value: Operand) -> None:
    """Add a key that has a slot, or with UNBOUND remove it."""
    if same(value, UNBOUND):
        c.store(c.op(f"add i64 {c.load(_removals(c), MACHINE)}, 1"), _removals(c), MACHINE)
    else:
        for plan in (plan for plan in _plans(c, record) if c.loops > plan.loops):
            plan.spare.set(None)
    heap.set_field(c, record, key, value)


def make_room(c: Emitter, mapping: Operand, key: Operand) -> None:
    """Prepare to store under a key that has no slot. A record gives up, and is made another way in the next pass."""
    heap.touch(c, mapping)
    keys = heap.kind_of(c, mapping).keys or ()
    name = key.value if isinstance(key, Const) else None
    for plan in (plans := _plans(c, mapping)):
        if (spare := plan.spare.value) is None or name in spare:
            continue
        if type(name) is str and len({*keys, *spare}) < MOST_SLOTS:
            plan.spare.set((*spare, name))
        elif not keys and not spare:
            plan.spare.value = None  # it is a table already, so nothing is stale
        elif isinstance(key, Const) or not c.program.hopeful:
            plan.spare.set(None)
    if keys or (len(plans) == len(heap.sites(c, mapping)) and all(plan.spare.value for plan in plans)):
        c.give_up(OUTGROWN)


def _store(c: Emitter, table: Operand, key: Operand, value: Operand) -> None:
    attributes.send(c, table, "__setitem__", key, value)


def _removals(c: Emitter) -> str:
    return c.buffer(_removals, 1)


def _plans(c: Emitter, mapping: Operand) -> list[_Plan]:
    return [plan for site in heap.sites(c, mapping) if (plan := c.program.facts.get((_Plan, site)))]
