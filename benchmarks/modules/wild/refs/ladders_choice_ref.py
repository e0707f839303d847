import random

WARP = {3: 11, 8: 15, 13: 5, 18: 9}


def get_initial_state():
    return {"at": [0, 0], "turn": 0}


def apply_action(state, action):
    at, p = state["at"][:], state["turn"]
    sq = 20 - abs(20 - at[p] - random.randint(1, {"0": 3, "1": 6}[action]))
    at[p] = WARP.get(sq, sq)
    return {"at": at, "turn": 1 - p}


def get_current_player(state):
    return -4 if 20 in state["at"] else state["turn"]


def get_player_name(player_id):
    return f"player_{player_id}"


def get_rewards(state):
    return [(1.0 if x == 20 else -1.0) if 20 in state["at"] else 0.0 for x in state["at"]]


def get_legal_actions(state):
    return [] if 20 in state["at"] else ["0", "1"]


def get_observations(state):
    return [{"at": state["at"][:]} for _ in range(2)]
