import random
from copy import deepcopy

HOME = 9
ROSETTE = 4


def _throw():
    return random.randint(1, 4)


def get_initial_state():
    return {"pieces": [[0, 0], [0, 0]], "player": 0, "throw": _throw(), "winner": None}


def get_current_player(state):
    return -4 if state["winner"] is not None else state["player"]


def get_player_name(player_id):
    return {0: "light", 1: "dark"}.get(player_id, "terminal")


def get_legal_actions(state):
    if state["winner"] is not None:
        return []
    return ["move_%d" % i for i, pos in enumerate(state["pieces"][state["player"]]) if pos < HOME]


def apply_action(state, action):
    state = deepcopy(state)
    me = state["player"]
    i = int(action[-1])
    target = min(HOME, state["pieces"][me][i] + state["throw"])
    state["pieces"][me][i] = target

    # captures happen everywhere except the rosette and home
    if target not in (ROSETTE, HOME):
        state["pieces"][1 - me] = [0 if p == target else p for p in state["pieces"][1 - me]]

    if all(p == HOME for p in state["pieces"][me]):
        state["winner"] = me
        return state
    if target != ROSETTE:
        state["player"] = 1 - me
    state["throw"] = _throw()
    return state


def get_rewards(state):
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0 if p == state["winner"] else -1.0 for p in range(2)]


def get_observations(state):
    return [{"pieces": deepcopy(state["pieces"]), "throw": state["throw"]} for _ in range(2)]
