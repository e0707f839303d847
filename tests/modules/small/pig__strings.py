"""Pig to 3 points, with a two-sided die and five moves at most. "0" rolls and "1" stops."""

GOAL = 3
MOVES = 5


def get_initial_state():
    return {"scores": [0, 0], "pot": 0, "turn": 0, "rolling": False, "moves": 0}


def get_current_player(state):
    if state["moves"] >= MOVES or max(state["scores"]) >= GOAL:
        return -4
    return -1 if state["rolling"] else state["turn"]


def get_legal_actions(state):
    if get_current_player(state) == -4:
        return []
    if state["rolling"]:
        return ["0"] * 1 + ["1"] * 1
    return ["1"] if state["scores"][state["turn"]] + state["pot"] >= GOAL else ["0", "1"]


def apply_action(state, action):
    new = dict(state)
    new["scores"] = list(state["scores"])
    new["rolling"] = False
    if not state["rolling"]:
        new["moves"] += 1
    if state["rolling"] and action == "1":
        new["pot"] += 2
    elif not state["rolling"] and action == "0":
        new["rolling"] = True
    else:
        if not state["rolling"]:
            new["scores"][state["turn"]] += state["pot"]
        new["pot"] = 0
        new["turn"] = 1 - state["turn"]
    return new


def get_rewards(state):
    if state["scores"][0] >= GOAL:
        return [1, -1]
    return [-1, 1] if state["scores"][1] >= GOAL else [0, 0]


def get_observations(state):
    return [[state["scores"][0], state["scores"][1], state["pot"], state["turn"], state["moves"]]] * 2


def get_player_name(player):
    return str(player)
