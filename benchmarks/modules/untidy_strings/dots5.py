import copy
ROWS, COLS = 5, 5

def get_initial_state():
    boxes = {}
    for r in range(ROWS):
        for c in range(COLS):
            boxes[f"{r}_{c}"] = {"edges": [f"h_{r}_{c}", f"h_{r + 1}_{c}", f"v_{r}_{c}", f"v_{r}_{c + 1}"], "owner": None}
    return {"boxes": boxes, "drawn": [], "scores": [0, 0], "current_player": 0, "game_over": False, "winner": None}

def all_edges():
    return [f"h_{r}_{c}" for r in range(ROWS + 1) for c in range(COLS)] + [f"v_{r}_{c}" for r in range(ROWS) for c in range(COLS + 1)]

def get_legal_actions(state):
    return [edge for edge in all_edges() if edge not in state["drawn"]]

def apply_action(state, action):
    new_state = copy.deepcopy(state)
    player = new_state["current_player"]
    new_state["drawn"].append(action)
    completed = False
    for box in new_state["boxes"].values():
        if box["owner"] is None and all(edge in new_state["drawn"] for edge in box["edges"]):
            box["owner"] = player
            new_state["scores"][player] += 1
            completed = True
    if not completed:
        new_state["current_player"] = 1 - player
    if len(new_state["drawn"]) == len(all_edges()):
        new_state["game_over"] = True
        new_state["winner"] = 0 if new_state["scores"][0] > new_state["scores"][1] else 1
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
