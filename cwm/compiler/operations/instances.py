"""Objects of plain classes. Each is a struct, which also keeps track of the order of its attributes.

That order shows in `vars`, and in a state that goes back to CPython. It can be told only while it is that of the slots.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from cwm.compiler.emitting import flow, heap, numbers
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.inference.kinds import Fact, Kind, Site, ints
from cwm.compiler.inference.values import UNBOUND, Const, Dyn, Operand
from cwm.compiler.operations import sameness
from cwm.compiler.words import DISORDERED, SET_SLOTS

_DISORDERED = "an object whose attributes are set in varying orders"


def make(c: Emitter, site: Site, attributes: Mapping[Any, Operand]) -> Operand:
    set_slots = Const(c.image.set_slots(site.kind, attributes))
    return heap.struct(c, site, {**attributes, SET_SLOTS: set_slots})


def new(c: Emitter, cls: type, attributes: Mapping[Any, Operand]) -> Operand:
    return make(c, c.site(c.image.kind(cls, "struct")), attributes)


def put(c: Emitter, owner: Operand, name: str, value: Operand) -> None:
    may_be_new = heap.may_be_unbound(c, heap.contents(c, owner, name)) or name not in names(c, owner)
    heap.set_field(c, owner, name, value)
    if may_be_new and c.read(_is_ordered(c, kind := heap.kind_of(c, owner))):
        old, bit = set_slots(c, owner), 1 << c.image.slot(kind, name)
        is_new = c.op(f"icmp eq i64 {c.op(f'and i64 {old}, {bit}')}, 0")
        is_late = c.op(f"and i1 {is_new}, {c.op(f'icmp ugt i64 {old}, {bit}')}")
        added = c.op(f"select i1 {is_late}, i64 {bit | DISORDERED}, i64 {bit}")
        heap.set_field(c, owner, SET_SLOTS, Dyn(ints(0, 2 * DISORDERED), c.op(f"or i64 {old}, {added}")))


def names(c: Emitter, owner: Operand) -> list[str]:
    """The attributes that an object may have."""
    if isinstance(owner, Const):
        return [str(name) for name in c.image.fields(owner.value) if name != SET_SLOTS]
    slots = (name for name in c.read(heap.kind_of(c, owner).slots) if name != SET_SLOTS)
    return [str(name) for name in slots if _may_have(c, owner, name)]


def has(c: Emitter, owner: Operand, name: str) -> Operand:
    """Whether an object has an attribute of its own."""
    return flow.negate(c, sameness.identical(c, heap.field(c, owner, name), UNBOUND))


def own(c: Emitter, owner: Operand, name: str) -> Operand:
    """An attribute that an object should have of its own."""
    return c.image.constant(flow.bound(c, heap.field(c, owner, name)))


def set_slots(c: Emitter, owner: Operand) -> str:
    return numbers.integer(c, flow.bound(c, heap.field(c, owner, SET_SLOTS))).ssa


def require_only(c: Emitter, owner: Operand, allowed: Iterable[Hashable], reason: str = _DISORDERED) -> None:
    """Give up unless an object has no attributes but some, and those in the order of their slots."""
    kind = heap.kind_of(c, owner)
    _is_ordered(c, kind).set(True)
    bits = c.image.set_slots(kind, allowed) | DISORDERED * (not kind.cls.__dictoffset__)
    c.guard(c.op(f"icmp eq i64 {c.op(f'and i64 {set_slots(c, owner)}, {~bits}')}, 0"), reason)


def names_in_order(c: Emitter, owner: Operand) -> list[str]:
    """The attributes that an object may have, in the order of its `__dict__`."""
    found = names(c, owner)
    if not isinstance(owner, Const):
        require_only(c, owner, found)
    return found


def clone(c: Emitter, owner: Operand, change: Callable[[Operand], Operand]) -> Operand:
    """A new object whose attributes are `change` of another's."""

    def changed(value: Operand) -> Operand:
        is_unset = sameness.identical(c, value, UNBOUND)
        return flow.choose(
            c, is_unset, lambda: UNBOUND, lambda: change(c.image.constant(flow.bound(c, value)))
        )

    fields = {name: changed(heap.field(c, owner, name)) for name in names(c, owner)}
    fields[SET_SLOTS] = heap.field(c, owner, SET_SLOTS)
    return heap.struct(c, c.site(heap.kind_of(c, owner)), fields)


def _may_have(c: Emitter, owner: Operand, name: Hashable) -> bool:
    return heap.contents(c, owner, name).kinds != (c.image.kind_of(UNBOUND.value),)


def _is_ordered(c: Emitter, kind: Kind) -> Fact[bool]:
    return c.program.keep((_is_ordered, kind), lambda: Fact(False))
