import copy
N = 7

def initial_state():
    board = [0] * (N * N)
    board[3], board[45] = 1, 2
    return {"board": board, "current_player": 1}

def legal_actions(state):
    position = state["board"].index(state["current_player"])
    actions = []
    for dr in range(-1, 2):
        for dc in range(-1, 2):
            r, c = position // N + dr, position % N + dc
            if 0 <= r < N and 0 <= c < N and state["board"][r * N + c] == 0:
                board = list(state["board"])
                board[position] = 0
                board[r * N + c] = state["current_player"]
                for removed in range(N * N):
                    if board[removed] == 0:
                        actions.append((r * N + c) * N * N + removed)
    return actions

def is_terminal(state):
    return not legal_actions(state)

def apply_action(state, action):
    new_state = copy.deepcopy(state)
    target, removed = divmod(action, N * N)
    board = new_state["board"]
    board[board.index(state["current_player"])] = 0
    board[target] = state["current_player"]
    board[removed] = -1
    new_state["current_player"] = 3 - state["current_player"]
    return new_state

def get_winner(state):
    return 3 - state["current_player"] if is_terminal(state) else None

def returns(state):
    w = get_winner(state)
    if w == 1:
        return {1: 1.0, 2: -1.0}
    elif w == 2:
        return {1: -1.0, 2: 1.0}
    return {1: 0.0, 2: 0.0}
