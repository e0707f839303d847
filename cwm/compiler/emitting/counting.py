"""Loops that count, and indices."""

from collections.abc import Callable

from cwm.compiler.emitting import flow, numbers
from cwm.compiler.emitting.emitter import Emitter, Label
from cwm.compiler.inference.kinds import ints
from cwm.compiler.inference.values import Const, Dyn, Operand
from cwm.compiler.reading.definitions import HEAVY
from cwm.compiler.words import LONGEST

_MOST_COPIES, _UNROLLED_WEIGHT = 12, 500


def count(
    c: Emitter, limit: Callable[[], Operand], take: Callable[[Operand], object], weight: int = HEAVY
) -> None:
    """Count from 0 up to a limit, which is read again at each turn. `weight` is how much code `take` makes."""
    first = limit()
    if isinstance(first, Const) and _is_worth_unrolling(first.value, weight):
        for index in range(first.value):
            take(Const(index))
        return
    done, most = Label(), numbers.integer(c, first).type.high

    def turn(index: Dyn) -> None:
        flow.go_on_if(c, numbers.compare(c, "lt", index, limit()), done)
        take(Dyn(ints(0, most - 1), index.ssa))

    flow.loop(c, turn, most, first.ssa if isinstance(first, Dyn) else "")
    flow.land(c, done)


def _is_worth_unrolling(turns: int, weight: int) -> bool:
    return turns <= 1 or (turns <= _MOST_COPIES and turns * weight <= _UNROLLED_WEIGHT)


def position(c: Emitter, index: Operand, size: Operand) -> Operand:
    """An index into so many items, counted from their start, or IndexError."""
    count, at = numbers.integer(c, size), numbers.integer(c, index)
    low, high, ssa = at.type.low, at.type.high, at.ssa
    if high < -count.type.high or low >= count.type.high:
        flow.throw(c, IndexError)
    if high < 0:
        low, high, ssa = low + count.type.low, high + count.type.high, c.op(f"add i64 {ssa}, {count.ssa}")
    elif low < 0:
        wrapped = c.op(f"add i64 {ssa}, {count.ssa}")
        low, high = 0, LONGEST
        ssa = c.op(f"select i1 {c.op(f'icmp slt i64 {ssa}, 0')}, i64 {wrapped}, i64 {ssa}")
    if at.type.low < -count.type.low or at.type.high >= count.type.low:
        flow.require(c, c.flag(f"icmp ult i64 {ssa}, {count.ssa}"), IndexError)
    return Const(low) if low == high else Dyn(ints(max(low, 0), min(high, count.type.high - 1)), ssa)
