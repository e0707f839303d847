"""Connect Four, with a value function. The board is a flat list, row 0 at the top."""

import math
from typing import Dict, List

ROWS = 6
COLS = 7


def _idx(row: int, col: int) -> int:
    return row * COLS + col


def _winner(board: List[int]) -> int:
    # Horizontal
    for r in range(ROWS):
        for c in range(COLS - 3):
            p = board[_idx(r, c)]
            if p and all(board[_idx(r, c + i)] == p for i in range(1, 4)):
                return p
    # Vertical
    for r in range(ROWS - 3):
        for c in range(COLS):
            p = board[_idx(r, c)]
            if p and all(board[_idx(r + i, c)] == p for i in range(1, 4)):
                return p
    # Diagonal, down and to the right
    for r in range(ROWS - 3):
        for c in range(COLS - 3):
            p = board[_idx(r, c)]
            if p and all(board[_idx(r + i, c + i)] == p for i in range(1, 4)):
                return p
    # Diagonal, down and to the left
    for r in range(ROWS - 3):
        for c in range(3, COLS):
            p = board[_idx(r, c)]
            if p and all(board[_idx(r + i, c - i)] == p for i in range(1, 4)):
                return p
    return 0


def initial_state() -> Dict:
    return {"board": [0] * (ROWS * COLS), "current_player": 1}


def legal_actions(state: Dict) -> List[int]:
    if is_terminal(state):
        return []
    return [c for c in range(COLS) if state["board"][_idx(0, c)] == 0]


def apply_action(state: Dict, action: int) -> Dict:
    board = state["board"].copy()
    player = state["current_player"]
    for r in range(ROWS - 1, -1, -1):
        if board[_idx(r, action)] == 0:
            board[_idx(r, action)] = player
            break
    else:
        raise ValueError(f"Column {action} is full")
    return {"board": board, "current_player": 3 - player}


def is_terminal(state: Dict) -> bool:
    board = state["board"]
    if _winner(board):
        return True
    return all(board[c] != 0 for c in range(COLS))


def returns(state: Dict) -> Dict[int, float]:
    w = _winner(state["board"])
    if w == 0:
        return {1: 0.0, 2: 0.0}
    return {w: 1.0, 3 - w: -1.0}


LINES = [
    [_idx(r + i * dr, c + i * dc) for i in range(4)]
    for r in range(ROWS)
    for c in range(COLS)
    for dr, dc in ((0, 1), (1, 0), (1, 1), (1, -1))
    if 0 <= r + 3 * dr < ROWS and 0 <= c + 3 * dc < COLS
]


def value_function(state: Dict, player: int) -> float:
    """Lines that only one player can still complete count for them, by the square of their pieces."""
    score = 0
    for line in LINES:
        cells = [state["board"][i] for i in line]
        mine, theirs = cells.count(player), cells.count(3 - player)
        if not theirs:
            score += mine * mine
        elif not mine:
            score -= theirs * theirs
    return math.tanh(score / 40)
