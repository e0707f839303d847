"""Going through the words of a state, in native code."""

from cwm.compiler.emitting import numbers
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.inference.values import Const, Operand
from cwm.compiler.states.forms import TOO_MUCH
from cwm.compiler.states.layout import StateLayout

#: The variable that counts the words so far.
CURSOR = (0, "cursor")

TOO_LARGE = f"a state that holds {TOO_MUCH}"


class WordCursor:
    #: Whether the words may be too many.
    checks_room = False

    def __init__(self, c: Emitter, address: Operand) -> None:
        self.c, self._base = c, c.op(f"inttoptr i64 {c.raw(address)} to ptr")
        self.layout: StateLayout = c.program.facts[StateLayout]
        c.env[CURSOR] = Const(0)

    def advance(self, count: Operand) -> str:
        """Move past some words, and give their address."""
        c, room = self.c, self.layout.capacity
        start, size = numbers.integer(c, c.env[CURSOR]), numbers.integer(c, count)
        end, high = c.op(f"add i64 {start.ssa}, {size.ssa}"), start.type.high + size.type.high
        if high > room and self.checks_room:
            c.guard(c.op(f"icmp ule i64 {end}, {room}"), TOO_LARGE)
        c.env[CURSOR] = numbers.bounded(min(start.type.low + size.type.low, room), min(high, room), end)
        return c.at(self._base, start.ssa)
