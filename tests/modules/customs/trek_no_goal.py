"""Walk along five squares. Each step costs 1, and the last square pays 10."""


def get_initial_state():
    return {"square": 0, "reward": 0}


def get_current_player(state):
    return -4 if state["square"] == 4 else 0


def get_legal_actions(state):
    return [] if state["square"] == 4 else ["back", "on"]


def apply_action(state, action):
    square = max(state["square"] + (1 if action == "on" else -1), 0)
    return {"square": square, "reward": -1}


def get_rewards(state):
    return [state["reward"]]


def get_observations(state):
    return [{"square": state["square"]}]


def get_player_name(player):
    return str(player)
