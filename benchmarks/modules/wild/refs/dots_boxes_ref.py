BOXES = [{0, 2, 6, 7}, {1, 3, 7, 8}, {2, 4, 9, 10}, {3, 5, 10, 11}]


def get_initial_state():
    return {"drawn": [], "won": [0, 0], "turn": 0}


def apply_action(state, action):
    drawn, won, p = sorted(state["drawn"] + [int(action)]), state["won"][:], state["turn"]
    new = sum(int(action) in b and b <= set(drawn) for b in BOXES)
    won[p] += new
    return {"drawn": drawn, "won": won, "turn": p if new else 1 - p}


def get_current_player(state):
    return -4 if len(state["drawn"]) == 12 else state["turn"]


def get_player_name(player_id):
    return f"player_{player_id}"


def get_rewards(state):
    if len(state["drawn"]) < 12:
        return [0.0, 0.0]
    return [float((n > 2) - (n < 2)) for n in state["won"]]


def get_legal_actions(state):
    return [str(e) for e in range(12) if e not in state["drawn"]]


def get_observations(state):
    return [{"drawn": state["drawn"][:]} for _ in range(2)]
