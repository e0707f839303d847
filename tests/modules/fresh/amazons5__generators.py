"""Amazons on a 5x5 board with two amazons each. 3 marks a burnt square."""
from typing import Iterator, Sequence

N = 5
AREA = N * N
ARROW = 3
QUEEN_DIRS = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]


def _reach(board: Sequence[int], origin: int, *, ignore: int = -1) -> Iterator[int]:
    for dr, dc in QUEEN_DIRS:
        r, c = divmod(origin, N)
        while True:
            r += dr
            c += dc
            if not (0 <= r < N and 0 <= c < N):
                break
            square = r * N + c
            if board[square] and square != ignore:
                break
            yield square


def _all_moves(state: dict) -> Iterator[int]:
    board = state["board"]
    for src in (i for i, v in enumerate(board) if v == state["current_player"]):
        for dst in _reach(board, src):
            yield from ((src * AREA + dst) * AREA + shot for shot in _reach(board, dst, ignore=src))


def initial_state() -> dict:
    setup = {1: 1, 3: 1, 21: 2, 23: 2}
    return {"board": [setup.get(i, 0) for i in range(AREA)], "current_player": 1}


def legal_actions(state: dict) -> list:
    return list(_all_moves(state))


def apply_action(state: dict, action: int) -> dict:
    rest, shot = divmod(action, AREA)
    src, dst = divmod(rest, AREA)
    board = list(state["board"])
    board[src] = 0
    board[dst] = state["current_player"]
    board[shot] = ARROW
    return {"board": board, "current_player": 3 - state["current_player"]}


def is_terminal(state: dict) -> bool:
    try:
        next(_all_moves(state))
    except StopIteration:
        return True
    return False


def returns(state: dict) -> dict:
    payoffs = {1: 0, 2: 0}
    if is_terminal(state):
        stuck = state["current_player"]
        payoffs.update({stuck: -1, 3 - stuck: 1})
    return payoffs
