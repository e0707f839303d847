"""Six Men's Morris. Points 0-7 are the outer square and 8-15 the inner one."""
import copy

MEN = 6
MAX_PLIES = 80
ADJACENT = {
    0: [1, 7], 1: [0, 2, 9], 2: [1, 3], 3: [2, 4, 11],
    4: [3, 5], 5: [4, 6, 13], 6: [5, 7], 7: [0, 6, 15],
    8: [9, 15], 9: [1, 8, 10], 10: [9, 11], 11: [4, 10, 12],
    12: [11, 13], 13: [5, 12, 14], 14: [13, 15], 15: [7, 8, 14],
}
MILLS = [
    [0, 1, 2], [2, 3, 4], [4, 5, 6], [6, 7, 0],
    [8, 9, 10], [10, 11, 12], [12, 13, 14], [14, 15, 8],
]


def get_initial_state():
    return {"points": [None] * 16, "in_hand": [MEN, MEN], "player": 0,
            "removing": False, "plies": 0, "winner": None}


def in_mill(points, i):
    return any(i in mill and all(points[j] == points[i] for j in mill) for mill in MILLS)


def moves(state):
    points, me = state["points"], state["player"]
    if state["removing"]:
        enemy = [i for i in range(16) if points[i] == 1 - me]
        loose = [i for i in enemy if not in_mill(points, i)]
        return [f"remove {i}" for i in enemy]
    if state["in_hand"][me] > 0:
        return [f"place {i}" for i in range(16) if points[i] is None]
    return [f"slide {i} {j}" for i in range(16) if points[i] == me
            for j in ADJACENT[i] if points[j] is None]


def get_current_player(state):
    if state["winner"] is not None or state["plies"] > MAX_PLIES:
        return -4
    return state["player"]


def get_legal_actions(state):
    return [] if get_current_player(state) == -4 else moves(state)


def apply_action(state, action):
    s = copy.deepcopy(state)
    me = s["player"]
    other = 1 - me
    parts = action.split()
    target = int(parts[-1])
    if parts[0] == "remove":
        s["points"][target] = None
        s["removing"] = False
    else:
        if parts[0] == "place":
            s["in_hand"][me] -= 1
        else:
            s["points"][int(parts[1])] = None
        s["points"][target] = me
        if in_mill(s["points"], target):
            s["removing"] = True
            return s
    s["player"] = other
    s["plies"] += 1
    if s["points"].count(other) + s["in_hand"][other] < 3 or not moves(s):
        s["winner"] = me
    return s


def get_rewards(state):
    rewards = [0.0, 0.0]
    if state["winner"] is not None:
        rewards[state["winner"]] = 1.0
        rewards[1 - state["winner"]] = -1.0
    return rewards


def get_observations(state):
    return [copy.deepcopy(state)] * 2


def get_player_name(player_id):
    return {0: "White", 1: "Black"}.get(player_id, "n/a")
