def get_initial_state():
    return {"day": 0, "crop": 0, "sown": False}


def get_current_player(state):
    return -4 if state["day"] == 3 else -1 if state["sown"] else 0


def get_player_name(player):
    return str(player)


def get_legal_actions(state):
    return {-4: [], -1: ["rain", "sun"], 0: ["sow", "rest"]}[get_current_player(state)]


def apply_action(state, action):
    if action == "sow":
        return dict(state, sown=True)
    growth = {"rest": 0, "rain": -1, "sun": 3}[action]
    return {"day": state["day"] + 1, "crop": state["crop"] + growth, "sown": False}


def get_rewards(state):
    return [float(state["crop"]) if state["day"] == 3 else 0.0]


def get_observations(state):
    return [{"day": state["day"], "crop": state["crop"]}]
