"""The read-only states and boards that the module's functions are given."""

from dataclasses import dataclass

from cwm.compiler.emitting import numbers
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.inference.kinds import ITEMS, Type, site_of
from cwm.compiler.inference.values import Dyn, Operand
from cwm.compiler.words import FIELD, HEADER, ITEM, SHAPE

_UNLIKE = "a board or a player that is not plain ints, or is unlike those sampled"
_LANES = 4


@dataclass(frozen=True)
class BoardLimits:
    """What states are compiled for. Narrow limits remove checks, and CPython answers for states beyond them."""

    lengths: Type
    cells: Type
    players: Type


def argument(c: Emitter, slot: Operand, address: Operand, count: Operand) -> Operand:
    limits: BoardLimits = c.program.facts[BoardLimits]
    size = _within(c, count, limits.lengths)
    header = c.buffer(("board", c.raw(slot)), HEADER + limits.lengths.high)
    cells, source = c.at(header, HEADER), c.op(f"inttoptr i64 {c.raw(address)} to ptr")
    c.store(size, header, SHAPE)
    c.store(cells, c.at(header, 1), SHAPE, "ptr")
    low, span = limits.cells.low, limits.cells.high - limits.cells.low
    if _LANES <= limits.lengths.low == limits.lengths.high <= 256:
        ok = _copy_unrolled(c, cells, source, limits.lengths.low, low, span)
    else:
        ok = c.op(f"call fastcc i1 @admit(ptr {cells}, ptr {source}, i64 {size}, i64 {low}, i64 {span})")
    c.guard(ok, _UNLIKE)
    kind = c.image.kind(list, "sequence")
    site = c.program.keep("board", lambda: site_of(kind, {ITEMS: limits.cells}, limits.lengths))
    return Dyn(site.type, header)


def state_of(c: Emitter, slot: Operand, board: Operand, player: Operand) -> Operand:
    limits: BoardLimits = c.program.facts[BoardLimits]
    state = c.buffer(("state", c.raw(slot)), 2)
    c.store(c.word(board), state, FIELD)
    c.store(_within(c, player, limits.players), c.at(state, 1), FIELD)
    slots = {"board": c.image.type_of(board), "current_player": limits.players}
    kind = c.image.kind(dict, "struct", tuple(slots))
    return Dyn(c.program.keep("state", lambda: site_of(kind, slots)).type, state)


def _within(c: Emitter, value: Operand, bounds: Type) -> str:
    ssa = numbers.integer(c, value).ssa
    c.guard(c.op(f"icmp ule i64 {c.op(f'sub i64 {ssa}, {bounds.low}')}, {bounds.high - bounds.low}"), _UNLIKE)
    return ssa


def _copy_unrolled(c: Emitter, target: str, source: str, count: int, low: int, span: int) -> str:
    """Copy cells a vector at a time, and say whether all are in bounds. A tagged word never is."""
    vector, flags = f"<{_LANES} x i64>", f"<{_LANES} x i1>"
    beyond = "zeroinitializer"
    for start in sorted({*range(0, count - _LANES, _LANES), count - _LANES}):
        words = c.op(f"load {vector}, ptr {c.at(source, start)}, align 8, !tbaa !{ITEM}")
        c.do(f"store {vector} {words}, ptr {c.at(target, start)}, align 8, !tbaa !{ITEM}")
        offsets = c.op(f"sub {vector} {words}, {_splat(low)}")
        beyond = c.op(f"or {flags} {beyond}, {c.op(f'icmp ugt {vector} {offsets}, {_splat(span)}')}")
    return c.op(f"icmp eq i{_LANES} {c.op(f'bitcast {flags} {beyond} to i{_LANES}')}, 0")


def _splat(word: int) -> str:
    return "<" + ", ".join([f"i64 {word}"] * _LANES) + ">"
