"""The step for states of any shape. Like the flat one, it takes a result only if that is plainly right."""

import numpy as np

from cwm.compiler.prelude.core import index
from cwm.compiler.prelude.draws import tape
from cwm.compiler.prelude.pooling import take_cells, take_words
from cwm.compiler.prelude.steps.flat import appraise, describe_board, payoff
from cwm.compiler.prelude.steps.listing import list_actions, own_action, weigh, weigh_outcomes
from cwm.compiler.primitives.control import give_up
from cwm.compiler.primitives.draws import Waiting
from cwm.compiler.primitives.markers import outlined, split
from cwm.compiler.primitives.raw import buffer, copy_lanes, peek, poke
from cwm.compiler.primitives.states import clear_arena, current_state, read_state, write_state
from cwm.contract import abi

_UNLIKE = "a state unlike those sampled"


def step(game, source, action, target, answer, flags):
    """The buffers `cells` and `words` spell the last step's target, and `length` has one more than their number.

    If this step goes on from there, that state is still built, and what was found out about it is remembered.
    """
    count, last, is_waiting = peek(source, abi.LENGTH), peek(buffer("length"), 0) - 1, False
    if peek(source, abi.HELD):
        give_up(_UNLIKE)
    if game.draws:
        count, action = tape.take_way(game, source + 8 * abi.CELLS, count, action)
    if not 0 <= count <= game.capacity:
        give_up(_UNLIKE)
    poke(buffer("length"), 0, 0)
    goes_on = not take_cells(game, source + 8 * abi.CELLS, count) and count == last and action != abi.STAY
    if not goes_on:
        _build(game)
    if action != abi.STAY:
        count, is_waiting = _go_on(game, count, action, goes_on)
    if is_waiting:
        tape.describe_draw(game, answer, flags)
    else:
        _describe(game, answer, flags)
    poke(buffer("length"), 0, count + 1)
    poke(target, abi.HELD, 0)
    poke(target, abi.PLAYER, 0)
    copy_lanes(cells := target + 8 * abi.CELLS, buffer("cells"), count)
    poke(target, abi.LENGTH, tape.put_way(cells, count, is_waiting) if game.draws else count)


def _go_on(game, count, action, listed):
    """Gives the number of the state's cells, and whether it is still the old one, as the move waits for a draw."""
    if not game.draws:
        count = _write_next(game, action, listed)
    else:
        try:
            count = _write_next(game, action, listed)
        except Waiting:
            clear_arena()
            return count, True
    take_words(game, count)
    _build(game)
    return count, False


@outlined
def _build(game):
    read_state(buffer("words"))


@outlined
def _write_next(game, action, listed):
    return write_state(_move(game, current_state(), action, listed), buffer("written"))


def _parts(game, carried):
    """The state, and what may be carried beside it: the sum of the rewards so far, and the count of moves."""
    rest, moves = (carried, 0) if game.horizon is None else carried
    state, paid = rest if game.sums else (rest, ())
    return state, paid, moves


def _move(game, carried, code, listed):
    state, paid, moves = _parts(game, carried)
    action = own_action(game, state, code, listed)
    if game.sums:
        mover = _mover(game, state)
        if any(rewards := _rewards(game, state, mover)) and mover != abi.OVER:
            paid = _added(paid, rewards)
    moved = tape.play(game.apply_action, state, action) if game.draws else game.apply_action(state, action)
    if moved is None or isinstance(moved, dict) != isinstance(state, dict):
        give_up()
    rest = (moved, paid) if game.sums else moved
    return rest if game.horizon is None else (rest, moves + (_mover(game, state) != abi.CHANCE))


def _player(state):
    player = state["current_player"]
    if "board" not in state or isinstance(player, bool):
        give_up()
    return 0 if player is None else index(player)


def _mover(game, state):
    mover = game.get_current_player(state)
    mover = give_up() if isinstance(mover, bool) else index(mover)
    return mover if abi.CHANCE <= mover < game.players or mover == abi.OVER else give_up()


@outlined
def _describe(game, answer, flags):
    if game.strings:
        _describe_strings(game, *_parts(game, current_state()), answer, flags)
    else:
        describe_board(game, current_state(), _player(current_state()), answer, flags)


def _describe_strings(game, state, paid, moves, answer, flags):
    mover, count, listed = _mover(game, state), 0, answer + 8 * abi.ACTIONS
    if game.horizon is not None and moves >= game.horizon and mover != abi.CHANCE:
        mover = abi.OVER
    if mover == abi.OVER:
        for seat, reward in enumerate(_added(paid, _payoffs(game, game.get_rewards(state)))):
            poke(answer, abi.PAYOFFS + seat, reward)
    else:
        count = list_actions(game, state, listed, mover == abi.CHANCE or not flags & abi.UNSORTED)
        for seat in range(game.players if flags & abi.AUDIT else 0):
            poke(answer, abi.PAYOFFS + seat, 0.0)
        if mover == abi.CHANCE:
            count = weigh(listed, count)
            if game.weighted:
                weigh_outcomes(game, state, listed, count)
        else:
            appraise(game, state, 0, answer, flags)
            if flags & abi.AUDIT:
                _check_by_player(game, game.get_observations(state))
                game.get_player_name(mover)
        if flags & abi.EARLY:
            _pay_early(game, state, paid, answer)
    poke(answer, abi.MOVER, mover)
    poke(answer, abi.COUNT, count)
    poke(answer, abi.VIEW_COUNT, 0)


def _rewards(game, state, mover):
    if mover != abi.CHANCE:
        return _payoffs(game, game.get_rewards(state))
    try:
        rewards = game.get_rewards(state)
    except Exception:
        return [0.0] * game.players
    return _payoffs(game, rewards)


@outlined
def _pay_early(game, state, paid, answer):
    try:
        rewards = game.get_rewards(state)
    except Exception:
        return
    if rewards is not None and len(rewards):
        for seat, reward in enumerate(_added(paid, _payoffs(game, rewards))):
            poke(answer, abi.PAYOFFS + seat, reward)


def _added(paid, rewards):
    return tuple([paid[seat] + reward for seat, reward in enumerate(rewards)] if paid else rewards)


@split
def _payoffs(game, rewards):
    rewards = rewards.tolist() if isinstance(rewards, np.ndarray) else rewards
    _check_by_player(game, rewards)
    return [payoff(rewards[seat]) for seat in range(game.players)]


@split
def _check_by_player(game, given):
    if not isinstance(given, (list, tuple, dict)) or len(given) != game.players:
        give_up()
    if isinstance(given, dict) and not all(seat in given for seat in range(game.players)):
        give_up()
