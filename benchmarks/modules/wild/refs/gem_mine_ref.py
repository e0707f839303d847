import random


def get_initial_state():
    return {"hauls": [], "finds": []}


def apply_action(state, action):
    if action == "bank":
        return {"hauls": state["hauls"] + [sum(state["finds"])], "finds": []}
    finds = state["finds"] + [(1, 1, 1, 0, 0, 3)[random.randrange(6)]]
    if finds.count(0) == 2:
        return {"hauls": state["hauls"] + [0], "finds": []}
    return {"hauls": state["hauls"][:], "finds": finds}


def get_current_player(state):
    return -4 if len(state["hauls"]) == 6 else len(state["hauls"]) % 2


def get_player_name(player_id):
    return "terminal" if player_id == -4 else f"miner_{player_id}"


def get_rewards(state):
    gap = sum(state["hauls"][::2]) - sum(state["hauls"][1::2]) if len(state["hauls"]) == 6 else 0
    return [float((gap > 0) - (gap < 0)), float((gap < 0) - (gap > 0))]


def get_legal_actions(state):
    return [] if len(state["hauls"]) == 6 else ["dig"] + ["bank"] * any(state["finds"])


def get_observations(state):
    return [{"banked": [sum(state["hauls"][p::2]) for p in (0, 1)], "carried": sum(state["finds"]),
             "cracks": state["finds"].count(0)} for _ in (0, 1)]
