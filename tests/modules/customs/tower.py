"""Climb fifteen floors, or leave. A sign marks the last stairs."""


def get_initial_state():
    return {"floor": 0, "left": False}


def get_current_player(state):
    return -4 if state["left"] or state["floor"] == 15 else 0


def get_legal_actions(state):
    return [] if get_current_player(state) == -4 else ["up", "leave"]


def apply_action(state, action):
    return {"floor": state["floor"] + (action == "up"), "left": action == "leave"}


def get_rewards(state):
    return [float(state["floor"] == 15)]


def get_observations(state):
    return [{"floor": state["floor"], "sign": "last" if state["floor"] == 14 else "on"}]


def get_player_name(player):
    return str(player)
