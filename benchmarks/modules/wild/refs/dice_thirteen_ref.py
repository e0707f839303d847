import random

DIE = [1, 2, 3, 4, 5, 6]


def get_initial_state():
    return {"pips": [random.choice(DIE) for _ in (0, 1)], "stood": 0}


def apply_action(state, action):
    pips = state["pips"][:]
    if action == "roll":
        pips[state["stood"]] += random.choice(DIE)
    return {"pips": pips, "stood": state["stood"] + (action == "stand")}


def get_current_player(state):
    return -4 if state["stood"] == 2 or max(state["pips"]) > 13 else state["stood"]


def get_player_name(player_id):
    return "terminal" if player_id == -4 else f"player_{player_id}"


def get_rewards(state):
    pips = state["pips"]
    if get_current_player(state) != -4 or pips[0] == pips[1]:
        return [0.0, 0.0]
    best = pips.index(min(pips) if max(pips) > 13 else max(pips))
    return [(1.0 + (pips[best] == 13)) * (1 if p == best else -1) for p in (0, 1)]


def get_legal_actions(state):
    return ["roll", "stand"] if get_current_player(state) >= 0 else []


def get_observations(state):
    return [{"totals": state["pips"][:]}, {"totals": state["pips"][:]}]
