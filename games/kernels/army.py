"""The kernel of army5x5a and army5x5a_material.

The open cells are those where the mover may land, and none after the end. Moves are listed without a branch,
as with the magic bitboards of chess programs: a piece's landings, taken relative to its square, are hashed by
a multiplication to the slot that holds their list.
"""

from itertools import combinations
from random import Random

from cwm.contract import abi
from cwm.contract.engine import Engine
from cwm.contract.native import helper, step_function, words
from cwm.games.army5x5a import GENERAL_1, GENERAL_2, PASS, PLIES, SQUARES, Army
from cwm.games.kernels.common import (
    HEAD,
    OPEN,
    OTHER,
    OWN,
    PRIVATE,
    adopt,
    bits,
    copy_board,
    count_bits,
    describe,
    is_board,
    keep,
    lowest,
    pack,
    spread,
    times,
)

GRID = 2**SQUARES - 1
LAST_PIECE = 6
#: What is added to (landing - origin), to make it positive.
BIAS = 16
SLOT_BITS = 8
SLOTS = 2**SLOT_BITS

# The words of the table.
CAP = HEAD
MATERIAL = HEAD + 1  # 1 if the side with more pieces wins at the cap
RECORDS = HEAD + 2  # one for each of eight pieces, so that three bits of any cell will pick one

# The words of a piece's record.
FACTOR = 0  # the multiplier of its hash
REACH = 1  # for each square, the set of the squares within reach
LISTS = REACH + SQUARES  # for each slot, the biased jumps, packed
RECORD_WORDS = LISTS + SLOTS


def adopt_army(engine: Engine, game: Army) -> bool:
    records = [word for piece in game.jumps for word in _make_record(piece)] + [0] * RECORD_WORDS
    return adopt(engine, _army_step, SQUARES + 1, [game.cap, int(game.material_decides), *records])


def _make_record(reach: list[list[int]]) -> list[int]:
    jumps = sorted({landing - origin + BIAS for origin, landings in enumerate(reach) for landing in landings})
    choices = {bits(some): pack(some) for size in range(len(jumps) + 1) for some in combinations(jumps, size)}
    dice = Random(0)
    while True:
        factor = dice.getrandbits(64)
        lists = {(choice * factor) % 2**64 >> (64 - SLOT_BITS): packed for choice, packed in choices.items()}
        if len(lists) == len(choices):
            return [factor, *map(bits, reach), *(lists.get(slot, 0) for slot in range(SLOTS))]


@helper
def _record(context: int, address: int, square: int) -> int:
    """The address of the record of the piece on a square."""
    piece = words(address)[abi.CELLS + square] & 7
    return int(context + 8 * (RECORDS + RECORD_WORDS * piece))


@helper
def _list_moves(context: int, address: int, answer: int, own: int) -> int:
    """List the moves, and give their number."""
    count, pieces = 0, GRID & own
    while pieces:
        origin = lowest(pieces)
        pieces &= pieces - 1
        record = words(_record(context, address, origin))
        landings = record[REACH + origin] & ~own
        slot = (times((landings << BIAS) >> origin, record[FACTOR]) >> (64 - SLOT_BITS)) & (SLOTS - 1)
        spread(answer + 8 * (abi.ACTIONS + count), record[LISTS + slot], origin * SQUARES + origin - BIAS)
        count += count_bits(landings)
    return count


@helper
def _go_on(context: int, target: int, answer: int, own: int, other: int) -> int:
    keep(context, target, own, other, GRID & ~own)
    count = _list_moves(context, target, answer, own)
    if count == 0:
        words(answer)[abi.ACTIONS], count = PASS, 1
    return describe(answer, words(target)[abi.PLAYER] - 1, count, 0)


@helper
def _survey(context: int, target: int, answer: int) -> int:
    """Describe a state from its cells alone."""
    table, state = words(context), words(target)
    first = second = present = 0
    for square in range(SQUARES):
        piece = state[abi.CELLS + square] & 7
        first |= (0 < piece < GENERAL_2) << square
        second |= (piece >= GENERAL_2) << square
        present |= 1 << piece
    if not (present >> GENERAL_1) & 1:
        score = -1
    elif not (present >> GENERAL_2) & 1:
        score = 1
    elif state[abi.CELLS + PLIES] >= table[CAP]:
        lead = count_bits(first) - count_bits(second)
        score = table[MATERIAL] * ((lead > 0) - (lead < 0))
    else:
        own, other = (first, second) if state[abi.PLAYER] == 1 else (second, first)
        return _go_on(context, target, answer, own, other)
    keep(context, target, 0, 0, 0)
    return describe(answer, abi.OVER, 0, score)


@step_function
def _army_step(context: int, source: int, action: int, target: int, answer: int, _flags: int) -> int:
    table, state = words(context), words(target)
    if words(source)[abi.HELD]:
        return abi.FAULT
    if action == abi.STAY:
        if not is_board(context, source, SQUARES, LAST_PIECE):
            return abi.FAULT
        copy_board(context, source, target)
        return _survey(context, target, answer)

    private = words(source + 8 * table[PRIVATE])
    own, other, taken = private[OWN], private[OTHER], 0
    if 0 <= action < PASS:
        origin, landing = action // SQUARES, action % SQUARES
        reach = words(_record(context, source, origin))[REACH + origin] & private[OPEN]
        if not (own >> origin) & (reach >> landing) & 1:
            return abi.FAULT
        copy_board(context, source, target)
        taken = state[abi.CELLS + landing]
        state[abi.CELLS + landing], state[abi.CELLS + origin] = state[abi.CELLS + origin], 0
        own, other = own ^ (1 << origin) ^ (1 << landing), other & ~(1 << landing)
    elif action == PASS and private[OPEN] and not _list_moves(context, source, answer, own):
        copy_board(context, source, target)
    else:
        return abi.FAULT
    state[abi.CELLS + PLIES] += 1
    state[abi.PLAYER] = 3 - state[abi.PLAYER]
    if taken in (GENERAL_1, GENERAL_2) or state[abi.CELLS + PLIES] >= table[CAP]:
        return _survey(context, target, answer)
    return _go_on(context, target, answer, other, own)
