import copy
SIZE = 13

def get_initial_state():
    return {"board": [["." for _ in range(SIZE)] for _ in range(SIZE)], "current_player": 0, "game_over": False, "winner": None, "history": []}

def check_winner(board, symbol):
    for r in range(SIZE):
        for c in range(SIZE):
            for dr, dc in [(0, 1), (1, 0), (1, 1), (1, -1)]:
                count = 0
                for k in range(5):
                    nr, nc = r + dr * k, c + dc * k
                    if 0 <= nr < SIZE and 0 <= nc < SIZE and board[nr][nc] == symbol:
                        count += 1
                    else:
                        break
                if count == 5:
                    return True
    return False

def get_legal_actions(state):
    if state["game_over"]:
        return []
    actions = []
    for r in range(SIZE):
        for c in range(SIZE):
            if state["board"][r][c] == ".":
                actions.append(f"{r},{c}")
    return actions

def apply_action(state, action):
    new_state = copy.deepcopy(state)
    r, c = map(int, action.split(","))
    symbol = "X" if state["current_player"] == 0 else "O"
    new_state["board"][r][c] = symbol
    new_state["history"].append(action)
    if check_winner(new_state["board"], symbol):
        new_state["game_over"] = True
        new_state["winner"] = state["current_player"]
    elif all(cell != "." for row in new_state["board"] for cell in row):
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
