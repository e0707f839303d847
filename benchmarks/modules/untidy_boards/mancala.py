import copy
PITS = {1: list(range(0, 6)), 2: list(range(7, 13))}
STORE = {1: 6, 2: 13}

def initial_state():
    return {"board": [4] * 6 + [0] + [4] * 6 + [0], "current_player": 1}

def is_terminal(state):
    return any(sum(state["board"][i] for i in PITS[p]) == 0 for p in PITS)

def legal_actions(state):
    if is_terminal(state):
        return []
    return [i for i in PITS[state["current_player"]] if state["board"][i] > 0]

def apply_action(state, action):
    new_state = copy.deepcopy(state)
    board, player = new_state["board"], state["current_player"]
    stones, board[action] = board[action], 0
    position = action
    while stones > 0:
        position = (position + 1) % 14
        if position == STORE[3 - player]:
            continue
        board[position] += 1
        stones -= 1
    if position in PITS[player] and board[position] == 1 and board[12 - position] > 0:
        board[STORE[player]] += 1 + board[12 - position]
        board[position] = board[12 - position] = 0
    if position != STORE[player]:
        new_state["current_player"] = 3 - player
    return new_state

def get_winner(state):
    totals = {p: state["board"][STORE[p]] + sum(state["board"][i] for i in PITS[p]) for p in PITS}
    if not is_terminal(state) or totals[1] == totals[2]:
        return None
    return 1 if totals[1] > totals[2] else 2

def returns(state):
    w = get_winner(state)
    if w == 1:
        return {1: 1.0, 2: -1.0}
    elif w == 2:
        return {1: -1.0, 2: 1.0}
    return {1: 0.0, 2: 0.0}
