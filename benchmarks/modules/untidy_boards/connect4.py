import copy
def initial_state():
    return {"board": [0] * 42, "current_player": 1}

def get_winner(state):
    board = [state["board"][r * 7:r * 7 + 7] for r in range(6)]
    for player in [1, 2]:
        for r in range(6):
            for c in range(7):
                if c + 3 < 7 and all(board[r][c + i] == player for i in range(4)):
                    return player
                if r + 3 < 6 and all(board[r + i][c] == player for i in range(4)):
                    return player
                if r + 3 < 6 and c + 3 < 7 and all(board[r + i][c + i] == player for i in range(4)):
                    return player
                if r + 3 < 6 and c - 3 >= 0 and all(board[r + i][c - i] == player for i in range(4)):
                    return player
    return None

def is_terminal(state):
    return get_winner(state) is not None or 0 not in state["board"]

def legal_actions(state):
    if is_terminal(state):
        return []
    return [c for c in range(7) if state["board"][c] == 0]

def apply_action(state, action):
    board = state["board"][:]
    for r in range(5, -1, -1):
        if board[r * 7 + action] == 0:
            board[r * 7 + action] = state["current_player"]
            break
    return {"board": board, "current_player": 3 - state["current_player"]}

def returns(state):
    w = get_winner(state)
    if w == 1:
        return {1: 1.0, 2: -1.0}
    elif w == 2:
        return {1: -1.0, 2: 1.0}
    return {1: 0.0, 2: 0.0}
