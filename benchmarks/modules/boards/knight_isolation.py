"""Knight Isolation on a 6x6 board. A square that has been left cannot be used again."""

SIDE = 6
BURNT = 3
JUMPS = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]

TARGETS = {}
for square in range(SIDE * SIDE):
    y, x = divmod(square, SIDE)
    TARGETS[square] = sorted(
        (y + dy) * SIDE + x + dx for dy, dx in JUMPS if 0 <= y + dy < SIDE and 0 <= x + dx < SIDE
    )


def initial_state():
    return {"board": [0] * SIDE ** 2, "current_player": 1}


def legal_actions(state):
    board = state["board"]
    me = state["current_player"]
    if me in board:
        candidates = TARGETS[board.index(me)]
    else:
        candidates = range(len(board))  # the first move places the knight anywhere
    return list(filter(lambda sq: board[sq] == 0, candidates))


def apply_action(state, action):
    me = state["current_player"]
    board = [BURNT if v == me else v for v in state["board"]]
    board[action] = me
    return {"board": board, "current_player": 1 if me == 2 else 2}


def is_terminal(state):
    return not legal_actions(state)


def returns(state):
    if legal_actions(state):
        return {1: 0.0, 2: 0.0}
    score = -1.0 if state["current_player"] == 1 else 1.0
    return {1: score, 2: -score}
