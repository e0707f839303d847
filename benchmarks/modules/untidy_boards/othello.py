import copy
DIRS = {"N": (-1, 0), "S": (1, 0), "E": (0, 1), "W": (0, -1), "NE": (-1, 1), "NW": (-1, -1), "SE": (1, 1), "SW": (1, -1)}
PASS = 64

def initial_state():
    board = [0] * 64
    board[27], board[28], board[35], board[36] = 2, 1, 1, 2
    return {"board": board, "current_player": 1}

def flips(board, index, player):
    result = []
    for dr, dc in DIRS.values():
        r, c = index // 8 + dr, index % 8 + dc
        path = []
        while r in range(8) and c in range(8) and board[r * 8 + c] == 3 - player:
            path.append(r * 8 + c)
            r, c = r + dr, c + dc
        if r in range(8) and c in range(8) and board[r * 8 + c] == player:
            result += path
    return result

def moves_for(board, player):
    return [i for i in range(64) if board[i] == 0 and flips(board, i, player)]

def is_terminal(state):
    return len(moves_for(state["board"], 1)) == 0 and len(moves_for(state["board"], 2)) == 0

def legal_actions(state):
    if is_terminal(state):
        return []
    return moves_for(state["board"], state["current_player"]) or [PASS]

def apply_action(state, action):
    new_state = copy.deepcopy(state)
    if action != PASS:
        for i in [action] + flips(state["board"], action, state["current_player"]):
            new_state["board"][i] = state["current_player"]
    new_state["current_player"] = 3 - state["current_player"]
    return new_state

def get_winner(state):
    counts = {p: state["board"].count(p) for p in (1, 2)}
    if not is_terminal(state) or counts[1] == counts[2]:
        return None
    return max(counts, key=counts.get)

def returns(state):
    w = get_winner(state)
    if w == 1:
        return {1: 1.0, 2: -1.0}
    elif w == 2:
        return {1: -1.0, 2: 1.0}
    return {1: 0.0, 2: 0.0}
