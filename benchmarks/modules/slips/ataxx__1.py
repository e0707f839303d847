"""Ataxx on a 5x5 board. board[25] counts plies.

Actions 0-24 clone onto that cell, 25 + from * 25 + to jumps, and 650 passes.
"""

N = 5
PASS = 650
PLY_LIMIT = 60


def distance(a, b):
    return max(abs(a // N - b // N), abs(a % N - b % N))


def initial_state():
    board = [0] * 26
    board[0] = board[24] = 1
    board[4] = board[20] = 2
    return {"board": board, "current_player": 1}


def is_terminal(state):
    cells = state["board"][:25]
    if state["board"][25] >= PLY_LIMIT:
        return True
    return cells.count(0) == 0 or cells.count(1) == 0 or cells.count(2) == 0


def legal_actions(state):
    if is_terminal(state):
        return []
    board = state["board"]
    mine = [i for i in range(25) if board[i] == state["current_player"]]
    empty = [i for i in range(25) if board[i] == 0]
    actions = set()
    for src in mine:
        for dst in empty:
            d = distance(src, dst)
            if d == 1:
                actions.add(dst)
            elif d == 2:
                actions.add(25 + src * 25 + dst)
    if not actions:
        return [PASS]
    return sorted(actions)


def apply_action(state, action):
    board = list(state["board"])
    me = state["current_player"]
    other = 3 - me
    if action != PASS:
        if action < 25:
            dst = action
        else:
            src, dst = divmod(action - 25, 25)
            board[src] = 0
        board[dst] = me
        for i in range(25):
            if board[i] == other and distance(i, dst) <= 2:
                board[i] = me
    board[25] += 1
    return {"board": board, "current_player": other}


def returns(state):
    if not is_terminal(state):
        return {1: 0.0, 2: 0.0}
    cells = state["board"][:25]
    diff = cells.count(1) - cells.count(2)
    if diff > 0:
        return {1: 1.0, 2: -1.0}
    elif diff < 0:
        return {1: -1.0, 2: 1.0}
    else:
        return {1: 0.0, 2: 0.0}
