import copy
N = 9

def initial_state():
    return {"board": [0 for _ in range(N * N)], "current_player": 1}

def connected(board, player):
    visited = set()

    def dfs(r, c):
        if not (0 <= r < N and 0 <= c < N) or (r, c) in visited or board[r * N + c] != player:
            return False
        visited.add((r, c))
        if (player == 1 and r == N - 1) or (player == 2 and c == N - 1):
            return True
        return any(dfs(r + dr, c + dc) for dr, dc in [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)])

    return any(dfs(0, i) if player == 1 else dfs(i, 0) for i in range(N))

def get_winner(state):
    for player in (1, 2):
        if connected(state["board"], player):
            return player
    return None

def is_terminal(state):
    return get_winner(state) is not None

def legal_actions(state):
    return [] if is_terminal(state) else [i for i, cell in enumerate(state["board"]) if cell == 0]

def apply_action(state, action):
    board = copy.deepcopy(state["board"])
    board[action] = state["current_player"]
    return {"board": board, "current_player": 3 - state["current_player"]}

def returns(state):
    w = get_winner(state)
    if w == 1:
        return {1: 1.0, 2: -1.0}
    elif w == 2:
        return {1: -1.0, 2: 1.0}
    return {1: 0.0, 2: 0.0}
