import copy
def get_initial_state():
    board = {}
    for col in "abcdefgh":
        for row in range(1, 9):
            if row <= 2:
                board[f"{col}{row}"] = "W"
            elif row >= 7:
                board[f"{col}{row}"] = "B"
            else:
                board[f"{col}{row}"] = None
    return {"board": board, "current_player": 0, "game_over": False, "winner": None}

def get_legal_actions(state):
    if state["game_over"]:
        return []
    me = "W" if state["current_player"] == 0 else "B"
    direction = 1 if me == "W" else -1
    actions = []
    for square, piece in state["board"].items():
        if piece != me:
            continue
        col, row = square[0], int(square[1])
        for dc in [-1, 0, 1]:
            target = chr(ord(col) + dc) + str(row + direction)
            if target not in state["board"]:
                continue
            if state["board"][target] is None:
                actions.append(square + "-" + target)
            elif dc != 0 and state["board"][target] != me:
                actions.append(square + "x" + target)
    return actions

def apply_action(state, action):
    if action not in get_legal_actions(state):
        raise ValueError(f"Illegal action: {action}")
    new_state = copy.deepcopy(state)
    source, target = action[:2], action[3:]
    new_state["board"][target] = new_state["board"][source]
    new_state["board"][source] = None
    new_state["current_player"] = 1 - state["current_player"]
    if target[1] in ("1", "8") or len(get_legal_actions(new_state)) == 0:
        new_state["game_over"] = True
        new_state["winner"] = state["current_player"]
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
