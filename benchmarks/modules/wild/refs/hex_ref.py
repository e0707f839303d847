def touch(a, b):
    dr, dc = a // 4 - b // 4, a % 4 - b % 4
    return max(abs(dr), abs(dc), abs(dr + dc)) == 1


def get_initial_state():
    return {"cells": [None] * 16, "turn": 0, "winner": None}


def apply_action(state, action):
    cells, p = state["cells"][:], state["turn"]
    cells[int(action)] = p
    group = [int(action)]
    for a in group:
        group += [b for b in range(16) if cells[b] == p and b not in group and touch(a, b)]
    span = {g % 4 if p else g // 4 for g in group}
    return {"cells": cells, "turn": 1 - p, "winner": p if len(span) == 4 else None}


def get_current_player(state):
    return state["turn"] if state["winner"] is None else -4


def get_player_name(player_id):
    return f"player_{player_id}"


def get_rewards(state):
    return {None: [0.0, 0.0], 0: [1.0, -1.0], 1: [-1.0, 1.0]}[state["winner"]]


def get_legal_actions(state):
    return [str(i) for i in range(16) if state["cells"][i] is None and state["winner"] is None]


def get_observations(state):
    return [{"cells": state["cells"][:]} for _ in range(2)]
