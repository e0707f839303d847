"""Trike on a triangular board with side 6."""
from collections import Counter

SIDE = 6
COORDS = [(r, c) for r in range(SIDE) for c in range(r + 1)]
INDEX = {rc: i for i, rc in enumerate(COORDS)}
DIRECTIONS = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1))
VACATED = {3: 1, 4: 2, 5: 6}


def _pawn(board):
    return next(i for i, v in enumerate(board) if v in VACATED)


def _ray(cell, dr, dc):
    r, c = COORDS[cell]
    while (r + dr, c + dc) in INDEX:
        r, c = r + dr, c + dc
        yield INDEX[r, c]


def _slides(board):
    pawn = _pawn(board)
    for direction in DIRECTIONS:
        for cell in _ray(pawn, *direction):
            if board[cell]:
                break
            yield cell


def initial_state():
    board = [0] * len(COORDS)
    board[INDEX[4, 2]] = 5
    return {"board": board, "current_player": 1}


def legal_actions(state):
    return sorted(_slides(state["board"]))


def apply_action(state, action):
    board = state["board"][:]
    pawn = _pawn(board)
    board[pawn] = VACATED[board[pawn]]
    board[action] = state["current_player"] + 2
    return {"board": board, "current_player": 3 - state["current_player"]}


def is_terminal(state):
    return next(_slides(state["board"]), None) is None


def returns(state):
    if not is_terminal(state):
        return {1: 0, 2: 0}
    board = state["board"]
    pawn = _pawn(board)
    around = [next(_ray(pawn, *d), None) for d in DIRECTIONS]
    tally = Counter(board[i] for i in around + [pawn] if i is not None)
    diff = tally[1] + tally[3] - tally[2] - tally[4]
    sign = (diff > 0) - (diff < 0)
    return {1: sign, 2: -sign}
