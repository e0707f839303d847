"""Othello on a 6x6 board. Action 36 is a forced pass."""
from itertools import product
from typing import Any, Dict, List

N = 6
PASS = N * N
DIRECTIONS = [d for d in product((-1, 0, 1), repeat=2) if d != (0, 0)]

State = Dict[str, Any]


def _flips(board: List[int], cell: int, player: int) -> List[int]:
    """Discs turned over if `player` plays at `cell`."""
    if board[cell] != 0:
        return []
    flipped: List[int] = []
    for dr, dc in DIRECTIONS:
        r, c = cell // N + dr, cell % N + dc
        run = []
        while 0 <= r < N and 0 <= c < N and board[r * N + c] == 3 - player:
            run.append(r * N + c)
            r += dr
            c += dc
        if run and 0 <= r < N and 0 <= c < N and board[r * N + c] == player:
            flipped.extend(run)
    return flipped


def _can_move(board: List[int], player: int) -> bool:
    return any(_flips(board, cell, player) for cell in range(N * N))


def initial_state() -> State:
    board = [0] * (N * N)
    board[15] = board[20] = 1
    board[14] = board[21] = 2
    return {"board": board, "current_player": 1}


def legal_actions(state: State) -> List[int]:
    board, player = state["board"], state["current_player"]
    moves = [cell for cell in range(N * N) if _flips(board, cell, player)]
    if moves:
        return moves
    return [PASS] if _can_move(board, 3 - player) else []


def apply_action(state: State, action: int) -> State:
    board, player = list(state["board"]), state["current_player"]
    if action != PASS:
        for cell in _flips(board, action, player) + [action]:
            board[cell] = player
    return {"board": board, "current_player": 3 - player}


def is_terminal(state: State) -> bool:
    return not (_can_move(state["board"], 1) or _can_move(state["board"], 2))


def returns(state: State) -> Dict[int, float]:
    if is_terminal(state):
        margin = state["board"].count(1) - state["board"].count(2)
        if margin:
            return {1: margin / abs(margin), 2: -margin / abs(margin)}
    return {1: 0.0, 2: 0.0}
