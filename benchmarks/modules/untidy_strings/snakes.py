import copy
JUMPS = {"3": 22, "8": 26, "20": 29, "17": 4, "27": 1, "35": 44, "39": 12, "47": 30}

def get_initial_state():
    return {"tokens": {"0": [0, 0], "1": [0, 0]}, "die": None, "turn_player": 0, "current_player": -1, "game_over": False, "winner": None}

def get_legal_actions(state):
    if state["game_over"]:
        return []
    if state["current_player"] == -1:
        return ["roll:" + str(i) for i in range(1, 7)]
    return ["move:" + str(i) for i, position in enumerate(state["tokens"][str(state["current_player"])]) if position < 50]

def apply_action(state, action):
    new_state = copy.deepcopy(state)
    kind, value = action.split(":")
    if kind == "roll":
        new_state["die"] = int(value)
        new_state["current_player"] = state["turn_player"]
        return new_state
    player = state["current_player"]
    tokens = new_state["tokens"][str(player)]
    position = min(50, tokens[int(value)] + state["die"])
    tokens[int(value)] = JUMPS.get(str(position), position)
    if all(token == 50 for token in tokens):
        new_state["game_over"] = True
        new_state["winner"] = player
    new_state.update({"die": None, "turn_player": 1 - player, "current_player": -1})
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
