"""Carrying a state from one step to the next: as words, from which it is built again read-only."""

from enum import Enum

from cwm.compiler.emitting import flow, heap
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.inference.kinds import NOTHING, Fact, Type, ints
from cwm.compiler.inference.values import Const, Dyn, Operand
from cwm.compiler.states.cursor import CURSOR, TOO_LARGE
from cwm.compiler.states.reader import StateReader
from cwm.compiler.states.writer import StateWriter
from cwm.compiler.tables.pool import StringPool
from cwm.compiler.words import MACHINE, MISSING, STATE_WORDS

NO_HINT = Const(0)


def clear_arena(c: Emitter, top: int = STATE_WORDS) -> None:
    c.store(top, "@top", MACHINE)
    c.store(c.op(f"add i64 {c.load('@epoch', MACHINE)}, 1"), "@epoch", MACHINE)


def write_state(c: Emitter, state: Operand, address: Operand) -> Operand:
    writer = StateWriter(c, address)
    writer.value(writer.layout.root, state, exact=True)
    return c.env.pop(CURSOR)


def read_state(c: Emitter, address: Operand) -> None:
    clear_arena(c, 0)
    reader = StateReader(c, address)
    state, (found, cell) = reader.value(reader.layout.root), _current(c)
    flow.learn(found, c.image.type_of(state))
    c.store(c.word(state), cell, MACHINE)
    c.guard(c.op(f"icmp ule i64 {c.load('@top', MACHINE)}, {STATE_WORDS}"), TOO_LARGE)
    c.store(STATE_WORDS, "@top", MACHINE)


def current_state(c: Emitter) -> Operand:
    found, cell = _current(c)
    return c.from_word(c.load(cell, MACHINE), c.read(found))


def look_up(c: Emitter, name: str, key: Operand, hint: Operand = NO_HINT) -> Operand:
    found = c.program.facts[StringPool].tables[name].look_up(c, [c.raw(key)], c.raw(hint))
    c.guard(c.op(f"icmp ne i64 {found}, {MISSING}"), "a string or a tuple that cannot be kept")
    return Dyn(ints(), found)


def _current(c: Emitter) -> tuple[Fact[Type], str]:
    return c.program.keep((_current, Fact), lambda: Fact(NOTHING)), c.buffer(_current, 1)


def is_argument(c: Emitter, value: Operand) -> Operand:
    """Whether all that can change in a value is part of a state, which never holds one object twice."""
    found = c.image.type_of(value)
    inner = (site for site in heap.reachable(c, found) if not issubclass(site.kind.cls, str | tuple | Enum))
    return Const(all(site.frozen for site in found.sites) and not any(site.constant for site in inner))
