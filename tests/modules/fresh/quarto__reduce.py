"""Quarto.

board[0:16] holds pieces 0-15 (four attribute bits) or -1 for empty, and
board[16] is the piece in hand. Actions 0-15 place it; 16-31 hand a piece over.
"""
import operator
from functools import reduce

EMPTY = -1
HAND = 16
LINES = (
    [range(4 * r, 4 * r + 4) for r in range(4)]
    + [range(c, 16, 4) for c in range(4)]
    + [range(0, 16, 5), range(3, 13, 3)]
)


def _share_attribute(pieces):
    if EMPTY in pieces:
        return False
    return reduce(operator.and_, pieces) != 0 or reduce(operator.or_, pieces) != 0b1111


def _has_quarto(board):
    return any(_share_attribute([board[i] for i in line]) for line in LINES)


def initial_state():
    return {"board": [EMPTY] * 17, "current_player": 1}


def legal_actions(state):
    if is_terminal(state):
        return []
    board = state["board"]
    if board[HAND] == EMPTY:
        return [16 + p for p in sorted(set(range(16)) - set(board))]
    return [i for i in range(16) if board[i] == EMPTY]


def apply_action(state, action):
    board, player = list(state["board"]), state["current_player"]
    if action >= 16:
        board[HAND] = action - 16
        player = 3 - player
    else:
        board[action], board[HAND] = board[HAND], EMPTY
    return {"board": board, "current_player": player}


def is_terminal(state):
    return _has_quarto(state["board"]) or EMPTY not in state["board"][:16]


def returns(state):
    if not _has_quarto(state["board"]):
        return {1: 0, 2: 0}
    # Placing does not pass the turn, so the current player completed the line.
    return {p: (1 if p == state["current_player"] else -1) for p in (1, 2)}
