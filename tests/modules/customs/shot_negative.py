import random


def get_initial_state():
    return {"aim": 0, "result": None}

def get_current_player(state):
    return -4 if state["result"] else 0

def get_legal_actions(state):
    if state["result"]:
        return []
    return ["shoot", "aim"] if state["aim"] < 2 else ["shoot"]

def apply_action(state, action):
    state = dict(state)
    if action == "aim":
        state["aim"] += 1
        return state
    hit, graze = 0.25 + 0.25 * state["aim"], 0.5
    miss = 1 - hit - graze
    state["result"] = random.choices(["hit", "graze", "miss"], weights=[hit, graze, miss])[0]
    return state

def get_rewards(state):
    return [{"hit": 3, "graze": 1}.get(state["result"], 0)]

def get_observations(state):
    return [dict(state)]

def get_player_name(player):
    return "archer"
