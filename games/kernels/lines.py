"""The kernels of mnk and connect4, for boards of up to 64 cells.

The open cells are the empty ones, and none after the end.
"""

import numpy as np

from cwm.contract import abi
from cwm.contract.engine import Engine
from cwm.contract.native import helper, step_function, words
from cwm.games.connect4 import Connect4
from cwm.games.kernels.common import (
    HEAD,
    OPEN,
    OTHER,
    OWN,
    PRIVATE,
    SIZE,
    adopt,
    bits,
    copy_board,
    count_bits,
    describe,
    is_board,
    keep,
    leading_zeros,
    lowest,
    pack,
    spread,
)
from cwm.games.mnk import Mnk

MAX_CELLS = 64
#: For each set of eight cells, its members, packed.
_MEMBERS = np.array([pack(cell for cell in range(8) if byte >> cell & 1) for byte in range(256)], np.int64)

# The words of the table.
ACTION_LIMIT = HEAD  # an action is legal if it is below this, and the cell with its number is open
ACTION_CELLS = HEAD + 1  # the set of the cells below that limit
FIRST_COLUMN = HEAD + 2  # the set of the cells of column 0
RUN = HEAD + 3  # the length of a line
STRIDES = HEAD + 4  # for each of the four directions, the step from one cell of a line to the next
STARTS = HEAD + 8  # and the set of the cells where such a line begins


def adopt_mnk(engine: Engine, game: Mnk) -> bool:
    rows, columns, size, lines = game.m, game.n, game.m * game.n, game.lines
    return size <= MAX_CELLS and adopt(engine, _mnk_step, size, _table(rows, columns, game.k, lines, size))


def adopt_connect4(engine: Engine, game: Connect4) -> bool:
    rows, columns, size, lines = game.rows, game.columns, game.rows * game.columns, game.lines
    return size <= MAX_CELLS and adopt(engine, _connect4_step, size, _table(rows, columns, 4, lines, columns))


def _table(rows: int, columns: int, run: int, lines: list[tuple[int, ...]], actions: int) -> list[int]:
    strides = [1, columns, columns + 1, columns - 1]
    starts = [
        bits(line[0] for line in lines if line == tuple(line[0] + stride * step for step in range(run)))
        for stride in strides
    ]
    return [actions, bits(range(actions)), bits(range(0, rows * columns, columns)), run, *strides, *starts]


@helper
def _lines_in(context: int, marks: int, run: int) -> int:
    """The set of the cells where a line of these marks begins."""
    table = words(context)
    a = b = c = d = marks
    length = 1
    # Two lines that overlap or meet make a longer one. A shift passes 63 only in a direction that has no starts.
    while length < run:
        more = min(length, run - length)
        a &= a >> more
        b &= b >> (more * table[STRIDES + 1] & 63)
        c &= c >> (more * table[STRIDES + 2] & 63)
        d &= d >> (more * table[STRIDES + 3] & 63)
        length += more
    return int(a & table[STARTS] | b & table[STARTS + 1] | c & table[STARTS + 2] | d & table[STARTS + 3])


@helper
def _list(answer: int, actions: int, limit: int) -> int:
    """List a set of actions below `limit`, eight at a time, and give their number."""
    count = first = 0
    while True:
        byte = (actions >> first) & 255
        spread(answer + 8 * (abi.ACTIONS + count), _MEMBERS[byte], first)
        count += count_bits(byte)
        first += 8
        if first >= limit:
            return count


@helper
def _settle(context: int, target: int, answer: int, own: int, other: int, empty: int, score: int) -> int:
    table = words(context)
    actions = empty & table[ACTION_CELLS]
    if score != 0 or actions == 0:
        keep(context, target, own, other, 0)
        return describe(answer, abi.OVER, 0, score)
    keep(context, target, own, other, empty)
    return describe(answer, words(target)[abi.PLAYER] - 1, _list(answer, actions, table[ACTION_LIMIT]), 0)


@helper
def _stay(context: int, source: int, target: int, answer: int) -> int:
    table, state = words(context), words(source)
    if not is_board(context, source, table[SIZE], 2):
        return abi.FAULT
    empty = ones = twos = 0
    for cell in range(table[SIZE]):
        mark = state[abi.CELLS + cell]
        empty |= (mark == 0) << cell
        ones |= (mark == 1) << cell
        twos |= (mark == 2) << cell
    # If both players have a line, the one that begins first counts, as in the definitions.
    line_1 = lowest(_lines_in(context, ones, table[RUN]))
    line_2 = lowest(_lines_in(context, twos, table[RUN]))
    own, other = (ones, twos) if state[abi.PLAYER] == 1 else (twos, ones)
    copy_board(context, source, target)
    return _settle(context, target, answer, own, other, empty, (line_1 < line_2) - (line_2 < line_1))


@helper
def _step(context: int, source: int, action: int, target: int, answer: int, run: int, falls: bool) -> int:
    table, state = words(context), words(target)
    if words(source)[abi.HELD]:
        return abi.FAULT
    if action == abi.STAY:
        return _stay(context, source, target, answer)
    private = words(source + 8 * table[PRIVATE])
    empty = private[OPEN]
    if not (0 <= action < table[ACTION_LIMIT] and (empty >> action) & 1):
        return abi.FAULT
    cell = 63 - leading_zeros(empty & (table[FIRST_COLUMN] << action)) if falls else action
    marks, waiting = private[OWN] | (1 << cell), private[OTHER]
    copy_board(context, source, target)
    player = state[abi.PLAYER]
    state[abi.CELLS + cell], state[abi.PLAYER] = player, 3 - player
    score = 3 - 2 * player if _lines_in(context, marks, run) else 0
    return _settle(context, target, answer, waiting, marks, empty ^ (1 << cell), score)


@step_function
def _mnk_step(context: int, source: int, action: int, target: int, answer: int, _flags: int) -> int:
    return _step(context, source, action, target, answer, words(context)[RUN], False)


@step_function
def _connect4_step(context: int, source: int, action: int, target: int, answer: int, _flags: int) -> int:
    return _step(context, source, action, target, answer, 4, True)
