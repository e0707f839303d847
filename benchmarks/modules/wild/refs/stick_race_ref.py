import random


def coins():
    return 1 + [random.choice("TH") for _ in range(3)].count("H")


def get_initial_state():
    return {"sq": [0, 0, 0, 0], "side": 0, "steps": coins()}


def apply_action(state, action):
    sq, p = state["sq"][:], state["side"]
    k = 2 * p + (action == "move_1")
    sq[k] = min(sq[k] + state["steps"], 9)
    for j in (2 - 2 * p, 3 - 2 * p):
        if sq[j] == sq[k] and sq[k] != 4 and sq[k] != 9:
            sq[j] = 0
    if sq[2 * p] + sq[2 * p + 1] == 18:
        return {"sq": sq, "side": -4, "steps": state["steps"]}
    return {"sq": sq, "side": p if sq[k] == 4 else 1 - p, "steps": coins()}


def get_current_player(state):
    return state["side"]


def get_player_name(player_id):
    return "terminal" if player_id < 0 else ("light", "dark")[player_id]


def get_rewards(state):
    if state["side"] != -4:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["sq"][:2] == [9, 9] else [-1.0, 1.0]


def get_legal_actions(state):
    p = state["side"]
    return [f"move_{i}" for i in (0, 1) if p >= 0 and state["sq"][2 * p + i] < 9]


def get_observations(state):
    return [{"pieces": [state["sq"][:2], state["sq"][2:]], "throw": state["steps"]} for _ in (0, 1)]
