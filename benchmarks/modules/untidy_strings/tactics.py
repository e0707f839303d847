import copy
STATS = {"knight": {"hp": 6, "attack": 3, "move": 2, "range": 1}, "archer": {"hp": 4, "attack": 2, "move": 1, "range": 3}, "scout": {"hp": 3, "attack": 1, "move": 3, "range": 1}}

def get_initial_state():
    units = []
    for owner in range(2):
        for i, kind in enumerate(["knight", "archer", "scout", "archer", "knight"]):
            units.append({"id": f"{kind[0].upper()}{owner}{i}", "type": kind, "owner": owner, "hp": STATS[kind]["hp"], "position": {"x": i + 1, "y": 1 + 4 * owner}})
    return {"units": units, "turn": 0, "current_player": 0, "game_over": False, "winner": None}

def unit_at(state, x, y):
    for unit in state["units"]:
        if unit["position"]["x"] == x and unit["position"]["y"] == y:
            return unit
    return None

def distance(a, b):
    return abs(a["x"] - b["x"]) + abs(a["y"] - b["y"])

def get_legal_actions(state):
    if state["game_over"]:
        return []
    actions = ["end_turn"]
    for unit in state["units"]:
        if unit["owner"] != state["current_player"]:
            continue
        stats = STATS[unit["type"]]
        for x in range(7):
            for y in range(7):
                if distance(unit["position"], {"x": x, "y": y}) <= stats["move"] and unit_at(state, x, y) is None:
                    actions.append(f"move:{unit['id']}:{x}:{y}")
        for other in state["units"]:
            if other["owner"] != unit["owner"] and distance(unit["position"], other["position"]) <= stats["range"]:
                actions.append(f"attack:{unit['id']}:{other['id']}")
    return actions

def apply_action(state, action):
    new_state = copy.deepcopy(state)
    parts = action.split(":")
    by_id = {unit["id"]: unit for unit in new_state["units"]}
    if parts[0] == "move":
        by_id[parts[1]]["position"] = {"x": int(parts[2]), "y": int(parts[3])}
    elif parts[0] == "attack":
        by_id[parts[2]]["hp"] -= STATS[by_id[parts[1]]["type"]]["attack"]
        new_state["units"] = [unit for unit in new_state["units"] if unit["hp"] > 0]
    new_state["turn"] += 1
    new_state["current_player"] = 1 - state["current_player"]
    totals = [sum(unit["hp"] for unit in new_state["units"] if unit["owner"] == p) for p in range(2)]
    if min(totals) == 0 or new_state["turn"] >= 60:
        new_state["game_over"] = True
        if totals[0] != totals[1]:
            new_state["winner"] = totals.index(max(totals))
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
