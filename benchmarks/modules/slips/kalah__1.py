"""Kalah(6, 4). Pits 0-5 and store 6 are player 1's; pits 7-12 and store 13 are player 2's."""

SEEDS = 4
STORE = {1: 6, 2: 13}


def pits(player):
    return range(0, 6) if player == 1 else range(7, 13)


def initial_state():
    return {"board": [SEEDS] * 6 + [0] + [SEEDS] * 6 + [0], "current_player": 1}


def is_terminal(state):
    board = state["board"]
    return sum(board[0:6]) == 0 or sum(board[7:13]) == 0


def legal_actions(state):
    if is_terminal(state):
        return []
    return [i for i in pits(state["current_player"]) if state["board"][i] > 0]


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
    if pos in pits(player) and board[pos] == 1:
        board[STORE[player]] += board[12 - pos] + 1
        board[pos] = 0
        board[12 - pos] = 0
    next_player = player if pos == STORE[player] else opponent
    return {"board": board, "current_player": next_player}


def returns(state):
    if not is_terminal(state):
        return {1: 0.0, 2: 0.0}
    first = sum(state["board"][0:7])
    second = sum(state["board"][7:14])
    if first > second:
        return {1: 1.0, 2: -1.0}
    if second > first:
        return {1: -1.0, 2: 1.0}
    return {1: 0.0, 2: 0.0}
