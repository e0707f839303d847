"""The step for a flat board of ints. It takes a result only if that is plainly what the contract asks for."""

import numpy as np

from cwm.compiler.prelude.steps.listing import BIG, ROOM, as_real, list_actions, own_action
from cwm.compiler.primitives.arrays import number_in
from cwm.compiler.primitives.control import give_up, is_int
from cwm.compiler.primitives.heap import size
from cwm.compiler.primitives.markers import split
from cwm.compiler.primitives.numbers import wrapping
from cwm.compiler.primitives.raw import copy_words, items_of, peek, poke
from cwm.compiler.primitives.states import argument, clear_arena, state_of
from cwm.contract import abi

_NOT_PLAIN = 'a state that is more than {"board": [ints], "current_player": int}'


def step(game, source, action, target, answer, flags):
    """`game` has the module's functions, and all else that is fixed while compiling."""
    clear_arena()
    if peek(source, abi.HELD):
        give_up(_NOT_PLAIN)
    cells, count, player = source + 8 * abi.CELLS, peek(source, abi.LENGTH), peek(source, abi.PLAYER)
    if action != abi.STAY:
        state = state_of(0, argument(0, cells, count), player)
        board, player = _parts(game.apply_action(state, own_action(game, state, action, False)))
        cells, count = items_of(board), size(board)
    board = argument(1, cells, count)
    describe_board(game, state_of(1, board, player), player, answer, flags)
    poke(target, abi.HELD, 0)
    poke(target, abi.PLAYER, player)
    poke(target, abi.LENGTH, size(board))
    copy_words(target + 8 * abi.CELLS, items_of(board), size(board))


def describe_board(game, state, player, answer, flags):
    over = number_in(game.is_terminal(state))
    if not (over is None or isinstance(over, int)):
        give_up("an is_terminal that gives neither True nor False")
    if over or flags & abi.AUDIT:
        _pay(game.returns(state), answer)
    mover, count, views = abi.OVER, 0, 0
    if not over:
        if not 1 <= player <= 2:
            give_up()
        mover, listed = player - 1, answer + 8 * abi.ACTIONS
        count = list_actions(game, state, listed, not flags & abi.UNSORTED)
        appraise(game, state, 1, answer, flags)
        if game.views and flags & abi.VIEWS:
            views = _view(game, state, 1, listed, count)
            views = _view(game, state, 2, listed, views) - count
        elif flags & abi.VIEWS:
            give_up()
    poke(answer, abi.MOVER, mover)
    poke(answer, abi.COUNT, count)
    poke(answer, abi.VIEW_COUNT, views)


def appraise(game, state, first_player, answer, flags):
    if game.valued:
        for seat in range(game.players):
            value = payoff(game.value_function(state, first_player + seat))
            if not flags & abi.AUDIT:
                poke(answer, abi.PAYOFFS + seat, value)


@split
def _parts(state):
    if type(state) is not dict or len(state) != 2:
        give_up(_NOT_PLAIN)
    board, player = state["board"], state["current_player"]
    if not isinstance(board, list) or not is_int(player):
        give_up(_NOT_PLAIN)
    return board, player


@split
def _pay(payoffs, answer):
    if not isinstance(payoffs, (dict, list, tuple, np.ndarray)) or len(payoffs) != 2:
        give_up()
    if not isinstance(payoffs, dict):
        first, second = payoffs
    elif 1 in payoffs and 2 in payoffs:
        first, second = payoffs[1], payoffs[2]
    elif "1" in payoffs and "2" in payoffs:
        first, second = payoffs["1"], payoffs["2"]
    else:
        give_up()
    poke(answer, abi.PAYOFFS, payoff(first))
    poke(answer, abi.PAYOFFS + 1, payoff(second))


@split
def payoff(number):
    return real if -1e300 < (real := as_real(number)) < 1e300 else give_up()


def _view(game, state, viewer, listed, count):
    """List the digests of what one player sees and infers, and give the new count."""
    seen = game.observation(state, viewer)
    if type(seen) is not list and type(seen) is not tuple:
        give_up("an observation that is not a list of ints")
    is_list, seen = isinstance(seen, list), argument(1 + viewer, items_of(seen), size(seen))
    guesses = game.infer_states(seen if is_list else tuple(seen), viewer)
    if not isinstance(guesses, (list, tuple)) or count + size(guesses) >= ROOM:
        give_up()
    poke(listed, count, _digest(viewer, 0, seen))
    for guess in guesses:
        board, player = _parts(guess)
        if size(board) > size(seen):  # it might be beyond the engine's capacity, and so get a fingerprint
            give_up("an inferred board that is longer than the observation")
        count += 1
        poke(listed, count, _digest(viewer, player, board))
    return count + 1


def _digest(viewer, mover, cells):
    value = wrapping("mul", 4 * viewer + mover, abi.DIGEST_FACTOR) if -BIG < mover < BIG else give_up()
    for cell in cells:
        if not is_int(cell) or not -BIG < cell < BIG:
            give_up(_NOT_PLAIN)
        value = wrapping("add", wrapping("mul", wrapping("add", value, cell), abi.DIGEST_FACTOR), 1)
        value ^= wrapping("lshr", value, 29)
    return value
