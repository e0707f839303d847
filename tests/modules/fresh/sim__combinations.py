"""Sim: colour the edges of K6; the first to complete a triangle of their own colour loses."""
import itertools as it

EDGES = list(it.combinations(range(6), 2))
TRIANGLES = [
    tuple(EDGES.index(edge) for edge in it.combinations(corners, 2))
    for corners in it.combinations(range(6), 3)
]


def _loser(board):
    colours = (board[a] for a, b, c in TRIANGLES if board[a] == board[b] == board[c] != 0)
    return next(colours, None)


def initial_state():
    return {"board": [0 for _ in EDGES], "current_player": 1}


def legal_actions(state):
    if is_terminal(state):
        return []
    return list(it.compress(it.count(), (v == 0 for v in state["board"])))


def apply_action(state, action):
    board = list(state["board"])
    board[action] = state["current_player"]
    return state | {"board": board, "current_player": 3 - state["current_player"]}


def is_terminal(state):
    # By Ramsey's theorem a full board always contains such a triangle.
    return _loser(state["board"]) is not None


def returns(state):
    if (loser := _loser(state["board"])) is None:
        return {1: 0, 2: 0}
    return {loser: -1, 3 - loser: +1}
