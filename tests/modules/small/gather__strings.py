"""Each player picks twice, or gambles on a coin for a fee. get_rewards gives the reward of the last step alone."""

PICKS = 4


def get_initial_state():
    return {"picks": 0, "streak": 0, "tossing": False, "gain": 0}


def get_current_player(state):
    if state["tossing"]:
        return -1
    return -4 if state["picks"] >= PICKS else state["picks"] % 2


def get_legal_actions(state):
    if get_current_player(state) == -4:
        return []
    return ["0"] * 2 + ["1"] * 1 if state["tossing"] else ["pick", "gamble"]


def apply_action(state, action):
    new = dict(state)
    new["tossing"] = action == "gamble"
    if action == "gamble":
        gain = -1
    else:
        new["picks"] += 1
        new["streak"] = state["streak"] + 1 if action == "1" else 0
        gain = 1 if action == "pick" else 4 * new["streak"]
    new["gain"] = gain if state["picks"] % 2 == 0 else -gain
    return new


def get_rewards(state):
    return [state["gain"], -state["gain"]]


def get_observations(state):
    return [dict(state) for player in range(2)]


def get_player_name(player):
    return str(player)
