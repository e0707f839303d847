import copy
N = 11

def initial_state():
    return {"board": [0] * (N * N), "current_player": 1}

def get_winner(state):
    grid = [state["board"][i * N:(i + 1) * N] for i in range(N)]
    for r in range(N):
        for c in range(N):
            if grid[r][c] == 0:
                continue
            for dr, dc in [(0, 1), (1, 0), (1, 1), (1, -1)]:
                cells = [(r + dr * k, c + dc * k) for k in range(5)]
                if all(0 <= x < N and 0 <= y < N and grid[x][y] == grid[r][c] for x, y in cells):
                    return grid[r][c]
    return None

def is_terminal(state):
    return get_winner(state) is not None or 0 not in state["board"]

def legal_actions(state):
    if is_terminal(state):
        return []
    return [i for i in range(N * N) if state["board"][i] == 0]

def apply_action(state, action):
    new_state = copy.deepcopy(state)
    new_state["board"][action] = state["current_player"]
    new_state["current_player"] = 3 - state["current_player"]
    return new_state

def returns(state):
    w = get_winner(state)
    if w == 1:
        return {1: 1.0, 2: -1.0}
    elif w == 2:
        return {1: -1.0, 2: 1.0}
    return {1: 0.0, 2: 0.0}
