"""The outcomes that a move has been given so far, and the listing of the first draw that has none.

The buffer `way` has the number of actions since the last state, their codes, and at its very end the place of the
next outcome, which is 0 unless a move is being made. A row that may wait for a draw has them after the state's cells,
with their number last.
"""

from cwm.compiler.primitives.control import give_up, turns
from cwm.compiler.primitives.draws import reads_tape, wait
from cwm.compiler.primitives.heap import at, size
from cwm.compiler.primitives.markers import outlined
from cwm.compiler.primitives.numbers import count_bits, to_float
from cwm.compiler.primitives.raw import buffer, compare_lanes_to, peek, poke, word_of
from cwm.compiler.primitives.states import look_up
from cwm.compiler.words import LANES, MOST_WORDS
from cwm.contract import abi

_NEXT = MOST_WORDS
_MOVE, _FIRST_OUTCOME = 1, 2


def take_way(game, cells, count, action):
    """Read the way from a row, and add an action. Gives the number of the state's cells, and the move or STAY."""
    way, length = buffer("way"), peek(cells, count - 1) if count > 0 else -1
    if not 0 <= length < count or length + (action != abi.STAY) > game.longest_way:
        give_up("more draws in one move than there is room for")
    count -= length + 1
    for i in turns(length):
        poke(way, _MOVE + i, peek(cells, count + i))
    poke(way, _MOVE + length, action)
    poke(way, 0, length := length + (action != abi.STAY))
    poke(way, _NEXT, 0)
    return count, peek(way, _MOVE)


def put_way(cells, count, is_waiting):
    """Write the way after a state's cells, and give the number of them all."""
    length = peek(buffer("way"), 0) if is_waiting else 0
    for i in turns(length):
        poke(cells, count + i, peek(buffer("way"), _MOVE + i))
    poke(cells, count + length, length)
    return count + length + 1


def play(function, state, action):
    poke(buffer("way"), _NEXT, _FIRST_OUTCOME)
    made = function(state, action)
    if pause() != peek(buffer("way"), 0) + 1:
        give_up()
    return made


def pause():
    """Allow no draw until the result is given to `resume`."""
    place = peek(buffer("way"), _NEXT)
    resume(0)
    return place


def resume(place):
    poke(buffer("way"), _NEXT, place)


def require_playing():
    reads_tape()
    if not peek(buffer("way"), _NEXT):
        give_up("a random draw that is not part of making a move")


@outlined
def outcome_among(names, weights):
    """Which of some distinct names comes next. Without `weights`, all are as likely."""
    require_playing()
    if (place := peek(buffer("way"), _NEXT)) > peek(buffer("way"), 0):
        _list(names, weights)
        wait()
    resume(place + 1)
    found, wanted = -1, peek(buffer("way"), place)
    for i in turns(size(names)):
        if look_up("outcomes", word_of(at(names, i))) == wanted:
            found = i if found < 0 else give_up()
    return found if found >= 0 else give_up()


def _list(names, weights):
    """The buffer `urn` gets the number of outcomes and their codes, `ranks` their order, and `odds` their odds."""
    urn, count = buffer("urn"), size(names)
    is_new, total = peek(urn, 0) != count, count if weights is None else sum(weights)
    poke(urn, 0, 0)
    for i in turns(count):
        code = look_up("outcomes", word_of(at(names, i)))
        is_new |= code != peek(urn, 1 + i)
        poke(urn, 1 + i, code)
        poke(buffer("odds"), i, 1 / count if weights is None else to_float(float(at(weights, i) / total)))
    if is_new:
        _rank(urn + 8, count)
    poke(urn, 0, count)


@outlined
def _rank(codes, count):
    for i in turns(LANES):
        poke(codes, count + i, 2**63 - 1)
    total = 0
    for i in turns(count):
        rank = 0
        for start in range(0, count, LANES):
            rank += count_bits("ctpop", compare_lanes_to("slt", codes + 8 * start, peek(codes, i)))
        poke(buffer("ranks"), i, rank)
        total += rank
    if 2 * total != count * (count - 1):  # a translation has given two outcomes one name
        give_up()


def describe_draw(game, answer, flags):
    count = peek(buffer("urn"), 0)
    for i in turns(count):
        place = abi.ACTIONS + peek(buffer("ranks"), i)
        poke(answer, place, peek(buffer("urn"), 1 + i))
        poke(answer, place + count, peek(buffer("odds"), i))
    for seat in range(game.players if flags & abi.AUDIT else 0):
        poke(answer, abi.PAYOFFS + seat, 0.0)
    poke(answer, abi.MOVER, abi.CHANCE)
    poke(answer, abi.COUNT, count)
    poke(answer, abi.VIEW_COUNT, 0)
