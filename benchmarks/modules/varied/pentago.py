"""Pentago.

The board is 6x6, row by row (0 empty, 1 and 2 the players), made of four 3x3
quadrants (0 1 / 2 3). A move places a marble on an empty cell and then turns
any quadrant by 90 degrees: action = cell * 8 + quadrant * 2 + direction, with
0 anticlockwise and 1 clockwise. Lines count only after the turn. Five in a row,
column or diagonal wins (+1/-1). If both players have five, or the board is full
with no five, the game is drawn.
"""
import numpy as np

SIZE = 6
RUN = 5


def _build_lines():
    index = np.arange(SIZE * SIZE).reshape(SIZE, SIZE)
    lines = []
    for r in range(SIZE):
        for start in range(SIZE - RUN + 1):
            lines.append(index[r, start:start + RUN])
            lines.append(index[start:start + RUN, r])
    for r in range(SIZE - RUN + 1):
        for c in range(SIZE - RUN + 1):
            window = index[r:r + RUN, c:c + RUN]
            lines.append(np.diag(window))
            lines.append(np.diag(np.fliplr(window)))
    return np.array(lines)


LINES = _build_lines()


def _has_five(board, player):
    return bool((np.asarray(board)[LINES] == player).all(axis=1).any())


def initial_state():
    return {"board": [0] * (SIZE * SIZE), "current_player": 1}


def legal_actions(state):
    if is_terminal(state):
        return []
    empty = np.flatnonzero(np.asarray(state["board"]) == 0)
    return (empty[:, None] * 8 + np.arange(8)).ravel().tolist()


def apply_action(state, action):
    cell, twist = divmod(action, 8)
    quadrant, clockwise = divmod(twist, 2)
    player = state["current_player"]
    grid = np.array(state["board"]).reshape(SIZE, SIZE)
    grid[divmod(cell, SIZE)] = player
    top, left = 3 * (quadrant // 2), 3 * (quadrant % 2)
    block = grid[top:top + 3, left:left + 3]
    block[:] = np.rot90(block, -1 if clockwise else 1).copy()
    return {"board": grid.ravel().tolist(), "current_player": 3 - player}


def is_terminal(state):
    board = state["board"]
    return 0 not in board or _has_five(board, 1) or _has_five(board, 2)


def returns(state):
    first = _has_five(state["board"], 1)
    second = _has_five(state["board"], 2)
    if first and second:
        return {1: 0.0, 2: 0.0}
    if first:
        return {1: 1.0, 2: -1.0}
    if second:
        return {1: -1.0, 2: 1.0}
    return {1: 0.0, 2: 0.0}
