"""A three-trick card game with two suits of three cards (suit = card // 3).

Each player is dealt three cards and must follow suit if able.
The seventh card is the joker (6):
it is a suit of its own and beats everything. One card stays undealt.

board[0:7]: where each card is (0 undealt, 1 or 2 in a hand, 3 played)
board[7:]: card led or 7 for none, leader, tricks of 1, tricks of 2
"""
from itertools import combinations

DECK = frozenset(range(7))
JOKER, NO_CARD, PLAYED = 6, 7, 3
LED, LEADER, TRICKS = 7, 8, 9


def initial_states():
    deals = []
    for first in combinations(sorted(DECK), 3):
        for second in combinations(sorted(DECK.difference(first)), 3):
            places = [1 if c in first else 2 if c in second else 0 for c in range(7)]
            deals.append({"board": places + [NO_CARD, 1, 0, 0], "current_player": 1})
    deals.sort(key=lambda s: s["board"])
    return deals


def initial_state():
    return {"board": [0, 1, 1, 1, 2, 2, 2, NO_CARD, 1, 0, 0], "current_player": 1}


def _to_move(board):
    return board[LEADER] if board[LED] == NO_CARD else 3 - board[LEADER]


def legal_actions(state):
    board = state["board"]
    hand = {c for c in DECK if board[c] == state["current_player"]}
    if board[LED] != NO_CARD:
        hand = {c for c in hand if c // 3 == board[LED] // 3} or hand
    return sorted(hand)


def apply_action(state, action):
    board = list(state["board"])
    board[action] = PLAYED
    led = board[LED]
    if led == NO_CARD:
        board[LED] = action
    else:
        if action == JOKER or (action // 3 == led // 3 and action > led):
            board[LEADER] = state["current_player"]
        board[TRICKS + board[LEADER] - 1] += 1
        board[LED] = NO_CARD
    return {"board": board, "current_player": _to_move(board)}


def is_terminal(state):
    return sum(state["board"][TRICKS:]) == 3


def returns(state):
    if not is_terminal(state):
        return {1: 0, 2: 0}
    a, b = state["board"][TRICKS:]
    return {1: a - b, 2: b - a}


def observation(state, player):
    board = state["board"]
    return [v if v in (player, PLAYED) else -1 for v in board[:7]] + board[7:]


def infer_states(obs, player):
    unknown = [c for c in range(7) if obs[c] == -1]
    states = []
    for undealt in unknown:
        board = list(obs)
        for c in unknown:
            board[c] = 0 if c == undealt else 3 - player
        states.append({"board": board, "current_player": _to_move(board)})
    return states
