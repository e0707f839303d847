import copy
DIRECTIONS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]

def get_initial_state():
    board = [["empty"] * 8 for _ in range(8)]
    board[3][3] = board[4][4] = "white"
    board[3][4] = board[4][3] = "black"
    return {"board": board, "current_player": 0, "game_over": False, "winner": None, "scores": {"black": 2, "white": 2}, "passes": 0}

def get_flips(board, row, col, color):
    if board[row][col] != "empty":
        return []
    opponent = "white" if color == "black" else "black"
    flips = []
    for dr, dc in DIRECTIONS:
        line = []
        r, c = row + dr, col + dc
        while 0 <= r < 8 and 0 <= c < 8 and board[r][c] == opponent:
            line.append((r, c))
            r += dr
            c += dc
        if line and 0 <= r < 8 and 0 <= c < 8 and board[r][c] == color:
            flips.extend(line)
    return flips

def get_legal_actions(state):
    if state["game_over"]:
        return []
    color = ["black", "white"][state["current_player"]]
    actions = [f"place({r}, {c})" for r in range(8) for c in range(8) if len(get_flips(state["board"], r, c, color)) > 0]
    return actions if actions else ["pass"]

def apply_action(state, action):
    state = copy.deepcopy(state)
    color = ["black", "white"][state["current_player"]]
    if action == "pass":
        state["passes"] += 1
    else:
        parts = action.replace("place(", "").replace(")", "").split(",")
        row, col = int(parts[0].strip()), int(parts[1].strip())
        for r, c in get_flips(state["board"], row, col, color) + [(row, col)]:
            state["board"][r][c] = color
        state["passes"] = 0
    for name in state["scores"]:
        state["scores"][name] = sum(row.count(name) for row in state["board"])
    if state["passes"] >= 2:
        state["game_over"] = True
        if state["scores"]["black"] != state["scores"]["white"]:
            state["winner"] = 0 if state["scores"]["black"] > state["scores"]["white"] else 1
    state["current_player"] = 1 - state["current_player"]
    return state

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
