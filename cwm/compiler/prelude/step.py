"""The step itself. It takes a result only if that is plainly what the contract asks for."""

from cwm.compiler.prelude.core import index
from cwm.compiler.prelude.machine import (
    argument,
    export,
    give_up,
    is_int,
    items_of,
    peek,
    poke,
    size,
    sort_words,
    split,
    state_of,
    to_float,
    wrapping,
)
from cwm.compiler.prelude.sets import unordered
from cwm.contract import abi

_BIG = 2**62
_LISTS = (list, tuple, range, set, frozenset)
_ROOM = abi.ANSWER_WORDS - abi.ACTIONS
_NOT_PLAIN = 'a state that is more than {"board": [ints], "current_player": int}'


def step(
    apply_action,
    is_terminal,
    returns,
    legal_actions,
    observation,
    infer_states,
    source,
    action,
    target,
    answer,
    flags,
):
    if peek(source, abi.HELD):
        give_up(_NOT_PLAIN)
    cells, count, player = source + 8 * abi.CELLS, peek(source, abi.LENGTH), peek(source, abi.PLAYER)
    if action != abi.STAY:
        if not -_BIG < action < _BIG:
            give_up()
        board, player = _parts(apply_action(state_of(0, argument(0, cells, count), player), action))
        cells, count = items_of(board), size(board)
    board = argument(1, cells, count)
    state = state_of(1, board, player)
    over = is_terminal(state)
    if not (over is None or isinstance(over, int)):
        give_up("an is_terminal that gives neither True nor False")
    if over or flags & abi.AUDIT:
        _pay(returns(state), answer)
    mover, count, views = abi.OVER, 0, 0
    if not over:
        if not 1 <= player <= 2:
            give_up()
        mover, listed = player - 1, answer + 8 * abi.ACTIONS
        count = _list(legal_actions(state), listed)
        if observation is not None and flags & abi.VIEWS:
            views = _view(observation, infer_states, state, 1, listed, count)
            views = _view(observation, infer_states, state, 2, listed, views) - count
        elif flags & abi.VIEWS:
            give_up()
    poke(answer, abi.MOVER, mover)
    poke(answer, abi.COUNT, count)
    poke(answer, abi.VIEW_COUNT, views)
    poke(target, abi.HELD, 0)
    poke(target, abi.PLAYER, player)
    poke(target, abi.LENGTH, size(board))
    export(target + 8 * abi.CELLS, board)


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
    if not isinstance(payoffs, (dict, list, tuple)) or len(payoffs) != 2:
        give_up()
    if not isinstance(payoffs, dict):
        first, second = payoffs
    elif 1 in payoffs and 2 in payoffs:
        first, second = payoffs[1], payoffs[2]
    elif "1" in payoffs and "2" in payoffs:
        first, second = payoffs["1"], payoffs["2"]
    else:
        give_up()
    poke(answer, abi.PAYOFFS, _payoff(first))
    poke(answer, abi.PAYOFFS + 1, _payoff(second))


@split
def _payoff(number):
    return (
        to_float(number)
        if isinstance(number, (int, float)) and -1e300 < to_float(number) < 1e300
        else give_up()
    )


@split
def _list(actions, listed):
    if not isinstance(actions, _LISTS) or not 0 < len(actions) <= _ROOM:
        give_up()
    count = 0
    for action in unordered(actions):
        if isinstance(action, bool) or not -_BIG < (action := index(action)) < _BIG:
            give_up()
        poke(listed, count, action)
        count += 1
    sort_words(listed, count)
    return count


def _view(observation, infer_states, state, viewer, listed, count):
    """List the digests of what one player sees and infers, and give the new count."""
    seen = observation(state, viewer)
    if type(seen) is not list and type(seen) is not tuple:
        give_up("an observation that is not a list of ints")
    is_list, seen = isinstance(seen, list), argument(1 + viewer, items_of(seen), size(seen))
    guesses = infer_states(seen if is_list else tuple(seen), viewer)
    if not isinstance(guesses, (list, tuple)) or count + size(guesses) >= _ROOM:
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
    value = wrapping("mul", 4 * viewer + mover, abi.DIGEST_FACTOR) if -_BIG < mover < _BIG else give_up()
    for cell in cells:
        if not is_int(cell) or not -_BIG < cell < _BIG:
            give_up(_NOT_PLAIN)
        value = wrapping("add", wrapping("mul", wrapping("add", value, cell), abi.DIGEST_FACTOR), 1)
        value ^= wrapping("lshr", value, 29)
    return value
