"""Dice duel. Each player secretly holds two four-sided dice and then drafts two
more from a public pool. The better four-dice poker hand wins.

board = [two dice of 1, two dice of 2, owner of each pool die (0 = free)]
"""
from collections import Counter
from itertools import product

POOL = (1, 2, 3, 4, 2, 3)
DRAFT_ORDER = (1, 2, 2, 1)
ROLLS = list(product(range(1, 5), repeat=2))


def _own(player):
    return slice(2 * player - 2, 2 * player)


def _picks_made(board):
    return sum(map(bool, board[4:]))


def _with_turn(board):
    return {"board": board, "current_player": DRAFT_ORDER[_picks_made(board) % len(DRAFT_ORDER)]}


def _rank(board, player):
    dice = Counter(board[_own(player)])
    dice.update(face for face, owner in zip(POOL, board[4:]) if owner == player)
    groups = sorted(dice.items(), key=lambda kv: (kv[1], kv[0]), reverse=True)
    faces, counts = zip(*groups)
    return counts, faces


def initial_states():
    return [_with_turn(list(a + b) + [0] * len(POOL)) for a in ROLLS for b in ROLLS]


def initial_state():
    return _with_turn([1, 1, 1, 1] + [0] * len(POOL))


def is_terminal(state):
    return _picks_made(state["board"]) == len(DRAFT_ORDER)


def legal_actions(state):
    if is_terminal(state):
        return []
    return [i for i, owner in enumerate(state["board"][4:]) if not owner]


def apply_action(state, action):
    board = list(state["board"])
    board[4 + action] = state["current_player"]
    return _with_turn(board)


def returns(state):
    if not is_terminal(state):
        return {1: 0, 2: 0}
    a, b = _rank(state["board"], 1), _rank(state["board"], 2)
    return {1: (a > b) - (a < b), 2: (b > a) - (b < a)}


def observation(state, player):
    obs = list(state["board"])
    obs[_own(3 - player)] = [-1, -1]
    return obs


def infer_states(obs, player):
    def fill(roll):
        board = list(obs)
        board[_own(3 - player)] = roll
        return _with_turn(board)

    return [fill(roll) for roll in ROLLS]
