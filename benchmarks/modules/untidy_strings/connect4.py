import copy
def get_initial_state():
    return {"board": [[" "] * 7 for _ in range(6)], "current_player": 0, "game_over": False, "winner": None, "last_move": None}

def get_legal_actions(state):
    if state["game_over"]:
        return []
    mark = "x" if state["current_player"] == 0 else "o"
    return [f"{mark}{col}" for col in range(7) if state["board"][0][col] == " "]

def is_win(board, mark):
    for r in range(6):
        for c in range(4):
            if all(board[r][c + i] == mark for i in range(4)):
                return True
    for r in range(3):
        for c in range(7):
            if all(board[r + i][c] == mark for i in range(4)):
                return True
    for r in range(3):
        for c in range(4):
            if all(board[r + i][c + i] == mark for i in range(4)) or all(board[r + 3 - i][c + i] == mark for i in range(4)):
                return True
    return False

def apply_action(state, action):
    new_state = copy.deepcopy(state)
    mark, col = action[0], int(action[1])
    for row in reversed(range(6)):
        if new_state["board"][row][col] == " ":
            new_state["board"][row][col] = mark
            new_state["last_move"] = {"row": row, "col": col}
            break
    if is_win(new_state["board"], mark):
        new_state["game_over"] = True
        new_state["winner"] = state["current_player"]
    elif " " not in new_state["board"][0]:
        new_state["game_over"] = True
    new_state["current_player"] = 1 - state["current_player"]
    return new_state

def get_current_player(state):
    """Returns the current player, or -4 if the game is over."""
    if state["game_over"]:
        return -4
    return state["current_player"]

def get_player_name(player_id):
    if player_id == -4:
        return "terminal"
    if player_id == -1:
        return "chance"
    return f"Player {player_id}"

def get_rewards(state):
    rewards = [0.0, 0.0]
    if state["game_over"] and state["winner"] is not None:
        rewards[state["winner"]] = 1.0
        rewards[1 - state["winner"]] = -1.0
    return rewards

def get_observations(state):
    return [copy.deepcopy(state), copy.deepcopy(state)]
