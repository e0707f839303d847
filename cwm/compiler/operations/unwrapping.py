"""Members of an IntEnum, and the like, as the ints and strings that they count as."""

from collections.abc import Callable, Sequence
from enum import Enum

from cwm.compiler.emitting import flow, heap
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.values import Operand, class_of

#: The methods that an enum must leave alone, if its members are to count as their ints or strings.
_SPECIAL = {name for name in (*vars(int), *vars(str)) if "__" in name}
_SPECIAL -= {"__new__", "__str__", "__repr__", "__format__", "__doc__"}


def plain(c: Emitter, value: Operand) -> Operand:
    """The int or string behind a member of an IntEnum or the like; anything else as it is."""
    cls = class_of(value)
    if not (issubclass(cls, Enum) and issubclass(cls, int | str)):
        return value
    if any(getattr(getattr(cls, name, None), "__module__", "enum") != "enum" for name in _SPECIAL):
        raise Unsupported(f"the operators of {cls.__name__}")
    return heap.field(c, value, "_value_")


def each_kind(
    c: Emitter, values: list[Operand], places: Sequence[int], action: Callable[[list[Operand]], Operand]
) -> Operand:
    """Emit an action on some values, once for each kind of those at some places, which are made plain."""
    if not places:
        return action(values)
    before, (value, *after), later = values[: places[0]], values[places[0] :], places[1:]
    return flow.cases(c, value, lambda one: each_kind(c, [*before, plain(c, one), *after], later, action))


def each_pair(c: Emitter, a: Operand, b: Operand, action: Callable[[Operand, Operand], Operand]) -> Operand:
    return flow.cases(c, a, lambda x: flow.cases(c, b, lambda y: action(plain(c, x), plain(c, y))))
