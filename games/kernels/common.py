"""What the kernels share: bit instructions, the head of their tables, and the ends of a step.

A kernel's context is the address of a table of words, which holds the game's parameters. A set of cells is
one word, with a bit for each cell.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from cwm.contract import abi
from cwm.contract.engine import Engine
from cwm.contract.native import helper, instruction, reals, words

# The first words of every table.
SIZE = 0  # the length of a board
PRIVATE = 1  # where a state's private words begin
HEAD = 2

# A state's private words: the cells of the player to move and of the other, and those that are in play.
OWN, OTHER, OPEN = range(3)
PRIVATE_WORDS = 3

_WORD = ir.IntType(64)
_DEFINED_AT_ZERO = ir.IntType(1)(0)


def bits(cells: Iterable[int]) -> int:
    """The set of these cells."""
    return sum(1 << cell for cell in set(cells))


def pack(numbers: Iterable[int]) -> int:
    """Up to eight numbers below 256, as the bytes of a word."""
    return int.from_bytes(bytes(numbers), "little")


def _spread(_context: Any, builder: Any, _signature: Any, values: Any) -> None:
    address, packed, base = values
    wide = ir.VectorType(_WORD, 8)
    numbers = builder.zext(builder.bitcast(packed, ir.VectorType(ir.IntType(8), 8)), wide)
    bases = wide(ir.Undefined)
    for lane in range(8):
        bases = builder.insert_element(bases, base, _WORD(lane))
    builder.store(builder.add(numbers, bases), builder.inttoptr(address, wide.as_pointer()), align=8)


#: spread(address, packed, base) stores eight words at once: the packed numbers, each plus the base.
spread: Callable[[int, int, int], None] = intrinsic(
    lambda _context, address, packed, base: (types.void(*[types.int64] * 3), _spread)
)
#: The index of the lowest set bit, or 64 if there is none.
lowest: Callable[[int], int] = instruction(types.int64, 1, lambda b, x: b.cttz(x, _DEFINED_AT_ZERO))
leading_zeros: Callable[[int], int] = instruction(types.int64, 1, lambda b, x: b.ctlz(x, _DEFINED_AT_ZERO))
count_bits: Callable[[int], int] = instruction(types.int64, 1, lambda b, x: b.ctpop(x))
#: A product that wraps around, which Numba's own is assumed not to do.
times: Callable[[int, int], int] = instruction(types.int64, 2, lambda b, x, y: b.mul(x, y))


def adopt(engine: Engine, step: Any, size: int, entries: list[int]) -> bool:
    """Put an engine on a step whose table has these entries after its head, if a board fits its states."""
    if size > engine.capacity:
        return False
    table = np.array([size, abi.CELLS + engine.capacity, *entries], np.uint64)
    engine.adopt(step.address, table.ctypes.data, (step, table), PRIVATE_WORDS)
    return True


@helper
def is_board(context: int, address: int, cells: int, highest: int) -> bool:
    """Whether a state has a player, the game's length, and 0 to `highest` in its first cells."""
    state = words(address)
    valid = state[abi.LENGTH] == words(context)[SIZE] and 1 <= state[abi.PLAYER] <= 2
    for cell in range(cells):
        valid &= (state[abi.CELLS + cell] >= 0) & (state[abi.CELLS + cell] <= highest)
    return bool(valid)


@helper
def copy_board(context: int, source: int, target: int) -> None:
    """Copy a state's public words, unless the step is in place."""
    if source != target:
        old, new = words(source), words(target)
        for at in range(abi.CELLS + words(context)[SIZE]):
            new[at] = old[at]


@helper
def keep(context: int, address: int, own: int, other: int, open_cells: int) -> None:
    """Write a state's private words."""
    private = words(address + 8 * words(context)[PRIVATE])
    private[OWN], private[OTHER], private[OPEN] = own, other, open_cells


@helper
def describe(answer: int, mover: int, count: int, score: int) -> int:
    """Finish an answer whose actions are listed. Player 1 is paid `score`."""
    told, payoffs = words(answer), reals(answer + 8 * abi.PAYOFFS)
    told[abi.MOVER], told[abi.COUNT], told[abi.VIEW_COUNT] = mover, count, 0
    payoffs[0], payoffs[1] = score, -score
    return abi.OK
