"""Connect Four on the standard 6 x 7 board."""
import copy
from typing import Dict, List, Optional

ROWS, COLS = 6, 7


def _to_grid(board: List[int]) -> List[List[int]]:
    return [board[r * COLS:(r + 1) * COLS] for r in range(ROWS)]


def _find_winner(board: List[int]) -> Optional[int]:
    grid = _to_grid(board)
    for r in range(ROWS):
        for c in range(COLS):
            disc = grid[r][c]
            if not disc:
                continue
            for dr, dc in ((0, 1), (1, 0), (1, 1), (1, -1)):
                if not (0 <= r + 3 * dr < ROWS and 0 <= c + 3 * dc < COLS):
                    continue
                if all(grid[r + i * dr][c + i * dc] == disc for i in range(1, 4)):
                    return disc
    return None


def initial_state() -> dict:
    return {"board": [0] * (ROWS * COLS), "current_player": 1}


def legal_actions(state: dict) -> List[int]:
    if _find_winner(state["board"]):
        return []
    return [c for c in range(COLS) if state["board"][c] == 0]


def apply_action(state: dict, action: int) -> dict:
    new_state = copy.deepcopy(state)
    for row in reversed(range(ROWS)):
        if new_state["board"][row * COLS + action] == 0:
            new_state["board"][row * COLS + action] = state["current_player"]
            break
    else:
        raise ValueError("Column {} is full".format(action))
    new_state["current_player"] = 2 if state["current_player"] == 1 else 1
    return new_state


def is_terminal(state: dict) -> bool:
    return _find_winner(state["board"]) is not None or all(state["board"][:COLS])


def returns(state: dict) -> Dict[int, float]:
    winner = _find_winner(state["board"])
    if winner == 1:
        return {1: 1.0, 2: -1.0}
    if winner == 2:
        return {1: -1.0, 2: 1.0}
    return {1: 0.0, 2: 0.0}
