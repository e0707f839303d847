"""Kalah(6, 4).

Pits 0-5 and store 6 belong to player 1; pits 7-12 and store 13 to player 2.
An action is the index of the pit to sow from.
"""

STORE = {1: 6, 2: 13}
PITS = {1: range(0, 6), 2: range(7, 13)}


def initial_state():
    return {"board": ([4] * 6 + [0]) * 2, "current_player": 1}


def legal_actions(state):
    return [p for p in PITS[state["current_player"]] if state["board"][p] > 0]


def apply_action(state, action):
    board = list(state["board"])
    player = state["current_player"]
    opponent = 3 - player

    seeds = board[action]
    board[action] = 0
    pos = action
    while seeds > 0:
        pos = (pos + 1) % 14
        if pos == STORE[opponent]:
            continue
        board[pos] += 1
        seeds -= 1

    # Capture
    if pos in PITS[player] and board[pos] == 1 and board[12 - pos] > 0:
        board[STORE[player]] += board[12 - pos] + 1
        board[pos] = board[12 - pos] = 0

    # Sweep up when either side runs out
    if sum(board[0:6]) == 0 or sum(board[7:13]) == 0:
        for side, pits in PITS.items():
            for p in pits:
                board[STORE[side]] += board[p]
                board[p] = 0

    return {"board": board, "current_player": player if pos == STORE[player] else opponent}


def is_terminal(state):
    return state["board"][6] + state["board"][13] == 48


def returns(state):
    a, b = state["board"][6], state["board"][13]
    if not is_terminal(state) or a == b:
        return {1: 0, 2: 0}
    return {1: 1, 2: -1} if a > b else {1: -1, 2: 1}
