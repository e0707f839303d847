"""Konane on a 6x6 board, with two central stones already removed.

A stone may make several jumps in one straight line. action = from * 36 + to.
"""

SIZE = 6
AREA = SIZE * SIZE
EMPTY = 0


def idx(r, c):
    return r * SIZE + c


def inside(r, c):
    return 0 <= r < SIZE and 0 <= c < SIZE


def initial_state():
    board = [1 + (r + c) % 2 for r in range(SIZE) for c in range(SIZE)]
    board[idx(2, 2)] = EMPTY
    board[idx(2, 3)] = EMPTY
    return {"board": board, "current_player": 1}


def legal_actions(state):
    board, player = state["board"], state["current_player"]
    enemy = 3 - player
    actions = []
    for r in range(SIZE):
        for c in range(SIZE):
            if board[idx(r, c)] != player:
                continue
            for dr, dc in ((-1, 0), (1, 0), (0, -1), (0, 1)):
                tr, tc = r + 2 * dr, c + 2 * dc
                while inside(tr, tc) and board[idx(tr, tc)] == EMPTY and board[idx(tr - dr, tc - dc)] == enemy:
                    actions.append(idx(r, c) * AREA + idx(tr, tc))
                    tr += 2 * dr
                    tc += 2 * dc
    return actions


def apply_action(state, action):
    board = list(state["board"])
    player = state["current_player"]
    start, end = divmod(action, AREA)
    step = 1 if start // SIZE == end // SIZE else SIZE
    if end < start:
        step = -step
    for cell in range(start, end, step):
        board[cell] = EMPTY
    board[end] = player
    return {"board": board, "current_player": 3 - player}


def is_terminal(state):
    return legal_actions(state) == []


def returns(state):
    if not is_terminal(state):
        return {1: 0.0, 2: 0.0}
    if state["current_player"] == 1:
        return {1: -1.0, 2: 1.0}
    return {1: 1.0, 2: -1.0}
