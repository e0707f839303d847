import copy
N = 10

def initial_state():
    return {"board": [0] * (N * N), "current_player": 1}

def cells_of(action, player):
    r, c = action // N, action % N
    return [(r, c), (r + 1, c)] if player == 1 else [(r, c), (r, c + 1)]

def legal_actions(state):
    actions = []
    for action in range(N * N):
        valid = True
        for r, c in cells_of(action, state["current_player"]):
            if r >= N or c >= N or state["board"][r * N + c] != 0:
                valid = False
        if valid:
            actions.append(action)
    return actions

def is_terminal(state):
    return legal_actions(state) == []

def apply_action(state, action):
    board = state["board"].copy()
    for r, c in cells_of(action, state["current_player"]):
        board[r * N + c] = state["current_player"]
    return {"board": board, "current_player": 3 - state["current_player"]}

def get_winner(state):
    return 3 - state["current_player"] if is_terminal(state) else None

def returns(state):
    w = get_winner(state)
    if w == 1:
        return {1: 1.0, 2: -1.0}
    elif w == 2:
        return {1: -1.0, 2: 1.0}
    return {1: 0.0, 2: 0.0}
