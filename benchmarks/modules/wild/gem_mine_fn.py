import random

TURNS_EACH = 3
# one die: three gems, two cracks, one big gem worth 3
FACES = ["gem", "gem", "gem", "crack", "crack", "big"]


def get_initial_state():
    return {"banked": [0, 0], "carried": 0, "cracks": 0, "turn": 0}


def apply_action(state, action):
    s = dict(state)
    s["banked"] = state["banked"][:]
    if action == "dig":
        face = random.choice(FACES)
        if face == "crack":
            s["cracks"] += 1
            if s["cracks"] >= 2:
                # the tunnel collapses
                s["carried"] = 0
                s["cracks"] = 0
                s["turn"] += 1
        else:
            s["carried"] += 3 if face == "big" else 1
    elif action == "bank":
        s["banked"][s["turn"] % 2] += s["carried"]
        s["carried"] = 0
        s["turn"] += 1
    return s


def get_current_player(state):
    if state["turn"] >= 2 * TURNS_EACH:
        return -4
    return state["turn"] % 2


def get_player_name(player_id):
    return "terminal" if player_id == -4 else f"miner_{player_id}"


def get_rewards(state):
    a, b = state["banked"]
    if get_current_player(state) != -4 or a == b:
        return [0.0, 0.0]
    return [1.0, -1.0] if a > b else [-1.0, 1.0]


def get_legal_actions(state):
    if get_current_player(state) == -4:
        return []
    return ["dig", "bank"] if state["carried"] else ["dig"]


def get_observations(state):
    return [{"banked": state["banked"][:], "carried": state["carried"], "cracks": state["cracks"]}
            for _ in range(2)]
