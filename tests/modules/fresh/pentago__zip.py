"""Pentago. action = cell * 8 + quadrant * 2 + direction (0 clockwise, 1 anticlockwise).

Lines are judged after the twist; five for both players is a draw.
"""
from itertools import chain

SIZE = 6


def _rows(board):
    return [board[i:i + SIZE] for i in range(0, SIZE * SIZE, SIZE)]


def _twist(grid, quadrant, anticlockwise):
    top, left = 3 * (quadrant // 2), 3 * (quadrant % 2)
    block = [row[left:left + 3] for row in grid[top:top + 3]]
    block = list(zip(*block))[::-1] if anticlockwise else list(zip(*block[::-1]))
    for offset, row in enumerate(block):
        grid[top + offset][left:left + 3] = row


def _winners(board):
    lines = _rows(board) + [board[c::SIZE] for c in range(SIZE)]
    lines += [board[0::7], board[1:30:7], board[6::7], board[5:31:5], board[4:25:5], board[11:32:5]]
    text = "|".join("".join(map(str, line)) for line in lines)
    return [p for p in (1, 2) if str(p) * 5 in text]


def initial_state():
    return {"board": [0] * SIZE ** 2, "current_player": 1}


def legal_actions(state):
    if is_terminal(state):
        return []
    return [cell * 8 + t for cell, v in enumerate(state["board"]) if v == 0 for t in range(8)]


def apply_action(state, action):
    cell, twist = divmod(action, 8)
    grid = _rows(state["board"])
    grid[cell // SIZE][cell % SIZE] = state["current_player"]
    _twist(grid, *divmod(twist, 2))
    return {"board": list(chain.from_iterable(grid)), "current_player": 3 - state["current_player"]}


def is_terminal(state):
    return bool(_winners(state["board"])) or all(state["board"])


def returns(state):
    winners = _winners(state["board"])
    return {p: float((p in winners) - (3 - p in winners)) for p in (1, 2)}
