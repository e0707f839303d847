"""Oware (abapa). board = 12 houses, two scores, ply count.

A grand slam captures nothing. The game stops at 25 seeds, when the mover has
no legal move, or after 150 plies; leftover seeds go to the side they lie on.
"""
from itertools import cycle, islice, takewhile

HOUSES = 12
MAX_PLIES = 150


def _row(player):
    return range(6 * (player - 1), 6 * player)


def _sow(houses, start):
    houses = list(houses)
    seeds, houses[start] = houses[start], 0
    lap = [(start + i) % HOUSES for i in range(1, HOUSES)]
    for last in islice(cycle(lap), seeds):
        houses[last] += 1
    return houses, last


def initial_state():
    return {"board": [4] * HOUSES + [0, 0, 0], "current_player": 1}


def legal_actions(state):
    board, player = state["board"], state["current_player"]
    if max(board[12:14]) > 24 or board[14] >= MAX_PLIES:
        return []
    moves = [h for h in _row(player) if board[h]]
    if not any(board[h] for h in _row(3 - player)):
        # The opponent must be fed.
        moves = [h for h in moves if h % 6 + board[h] >= 6]
    return moves


def apply_action(state, action):
    player = state["current_player"]
    houses, last = _sow(state["board"][:HOUSES], action)
    scores = state["board"][12:14]
    theirs = _row(3 - player)
    taken = list(takewhile(lambda h: h in theirs and houses[h] in (2, 3), range(last, -1, -1)))
    haul = sum(houses[h] for h in taken)
    if haul < sum(houses[h] for h in theirs):
        scores[player - 1] += haul
        for h in taken:
            houses[h] = 0
    return {"board": houses + scores + [state["board"][14] + 1], "current_player": 3 - player}


def is_terminal(state):
    return not legal_actions(state)


def returns(state):
    if not is_terminal(state):
        return {1: 0, 2: 0}
    board = state["board"]
    south, north = (board[11 + p] + sum(board[h] for h in _row(p)) for p in (1, 2))
    outcome = int(south > north) - int(south < north)
    return {1: outcome, 2: -outcome}
