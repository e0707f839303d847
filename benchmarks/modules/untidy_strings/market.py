import copy
GOODS = ["wood", "stone", "wheat", "gold"]
BUILDINGS = {"farm": {"cost": {"wood": 2}, "gives": "wheat", "points": 1}, "quarry": {"cost": {"wood": 1, "wheat": 2}, "gives": "stone", "points": 2}, "mine": {"cost": {"stone": 3, "wheat": 1}, "gives": "gold", "points": 3}, "castle": {"cost": {"stone": 2, "gold": 2}, "gives": None, "points": 6}}

def get_initial_state():
    players = {}
    for i in range(2):
        players[f"player_{i}"] = {"resources": {good: 2 for good in GOODS}, "buildings": [], "points": 0}
    return {"players": players, "round": 1, "log": [], "current_player": 0, "game_over": False, "winner": None}

def get_legal_actions(state):
    if state["game_over"]:
        return []
    me = state["players"][f"player_{state['current_player']}"]
    actions = ["gather_wood"]
    for name, info in BUILDINGS.items():
        if all(me["resources"].get(good, 0) >= amount for good, amount in info["cost"].items()):
            actions.append(f"build_{name}")
    for give in GOODS:
        for take in GOODS:
            if give != take and me["resources"][give] >= 3:
                actions.append(f"trade_{give}_for_{take}")
    return actions

def apply_action(state, action):
    new_state = copy.deepcopy(state)
    me = new_state["players"][f"player_{state['current_player']}"]
    if action.startswith("gather"):
        me["resources"]["wood"] += 2
    elif action.startswith("build_"):
        name = action[len("build_"):]
        for good, amount in BUILDINGS[name]["cost"].items():
            me["resources"][good] -= amount
        me["buildings"].append(name)
        me["points"] += BUILDINGS[name]["points"]
    else:
        _, give, _, take = action.split("_")
        me["resources"][give] -= 3
        me["resources"][take] += 1
    for building in me["buildings"]:
        if BUILDINGS[building]["gives"]:
            me["resources"][BUILDINGS[building]["gives"]] += 1
    new_state["log"].append({"player": state["current_player"], "action": action})
    new_state["round"] += state["current_player"]
    new_state["current_player"] = 1 - state["current_player"]
    if new_state["round"] > 15:
        a, b = [p["points"] for p in new_state["players"].values()]
        new_state["game_over"] = True
        new_state["winner"] = None if a == b else (0 if a > b else 1)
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
