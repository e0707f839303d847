"""Ultimate tic-tac-toe. Cell = 9 * sub-board + square; board[81] is the forced sub-board or -1."""
from functools import lru_cache

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
OPEN, TIED = 0, 3


@lru_cache(maxsize=None)
def _outcome(cells: tuple) -> int:
    for line in LINES:
        marks = {cells[i] for i in line}
        if marks == {1} or marks == {2}:
            return cells[line[0]]
    return OPEN if OPEN in cells else TIED


def _macro(board: list) -> tuple:
    return tuple(_outcome(tuple(board[i:i + 9])) for i in range(0, 81, 9))


def initial_state() -> dict:
    return {"board": [0] * 81 + [-1], "current_player": 1}


def legal_actions(state: dict) -> list:
    board = state["board"]
    macro = _macro(board)
    if _outcome(macro) != OPEN:
        return []
    targets = [board[81]] if board[81] >= 0 else [b for b in range(9) if macro[b] == OPEN]
    return [9 * b + s for b in targets for s in range(9) if board[9 * b + s] == 0]


def apply_action(state: dict, action: int) -> dict:
    board = state["board"].copy()
    board[action] = state["current_player"]
    target = action % 9
    board[81] = target if _macro(board)[target] == OPEN else -1
    return {"board": board, "current_player": state["current_player"] ^ 3}


def is_terminal(state: dict) -> bool:
    return _outcome(_macro(state["board"])) != OPEN


def returns(state: dict) -> dict:
    value = {1: 1, 2: -1}.get(_outcome(_macro(state["board"])), 0)
    return {1: value, 2: -value}
