import copy
def initial_state():
    return {"board": [1] * 16 + [0] * 32 + [2] * 16, "current_player": 1}

def get_winner(state):
    board = state["board"]
    if 1 in board[56:] or board.count(2) == 0:
        return 1
    if 2 in board[:8] or board.count(1) == 0:
        return 2
    return None

def is_terminal(state):
    return get_winner(state) is not None

def legal_actions(state):
    if is_terminal(state):
        return []
    player = state["current_player"]
    moves = []
    for index, piece in enumerate(state["board"]):
        if piece == player:
            row, col = divmod(index, 8)
            for dc in [-1, 0, 1]:
                r, c = row + (1 if player == 1 else -1), col + dc
                if 0 <= r < 8 and 0 <= c < 8:
                    target = state["board"][r * 8 + c]
                    if target == 0 or (dc != 0 and target != player):
                        moves.append(index * 64 + r * 8 + c)
    return sorted(moves)

def apply_action(state, action):
    if action not in legal_actions(state):
        raise ValueError("Illegal move")
    new_state = copy.deepcopy(state)
    new_state["board"][action % 64] = state["current_player"]
    new_state["board"][action // 64] = 0
    new_state["current_player"] = 2 if state["current_player"] == 1 else 1
    return new_state

def returns(state):
    w = get_winner(state)
    if w == 1:
        return {1: 1.0, 2: -1.0}
    elif w == 2:
        return {1: -1.0, 2: 1.0}
    return {1: 0.0, 2: 0.0}
