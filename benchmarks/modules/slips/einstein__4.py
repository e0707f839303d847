"""EinStein wuerfelt nicht! with a fixed opening position."""
from copy import deepcopy

SIZE = 5
STEPS = {
    0: [(1, 0), (0, 1), (1, 1)],
    1: [(-1, 0), (0, -1), (-1, -1)],
}
GOALS = {0: (4, 4), 1: (0, 0)}


def get_initial_state():
    red = {1: (0, 0), 2: (0, 1), 3: (0, 2), 4: (1, 0), 5: (1, 1), 6: (2, 0)}
    blue = {n: (4 - r, 4 - c) for n, (r, c) in red.items()}
    return {"cubes": [red, blue], "player": 0, "die": 0, "winner": None}


def movable(cubes, die):
    if die in cubes:
        return [die]
    lower = [n for n in cubes if n < die]
    higher = [n for n in cubes if n > die]
    result = []
    if lower:
        result.append(min(lower))
    if higher:
        result.append(min(higher))
    return result


def get_current_player(state):
    if state["winner"] is not None:
        return -4
    return state["player"] if state["die"] else -1


def get_legal_actions(state):
    player = get_current_player(state)
    if player == -4:
        return []
    if player == -1:
        return [f"roll {n}" for n in range(1, 7)]
    actions = []
    cubes = state["cubes"][player]
    for n in movable(cubes, state["die"]):
        r, c = cubes[n]
        for dr, dc in STEPS[player]:
            if 0 <= r + dr < SIZE and 0 <= c + dc < SIZE:
                actions.append(f"move {n} {r + dr} {c + dc}")
    return actions


def apply_action(state, action):
    s = deepcopy(state)
    parts = action.split()
    if parts[0] == "roll":
        s["die"] = int(parts[1])
        return s
    n, r, c = map(int, parts[1:])
    player = s["player"]
    for side in (1 - player,):
        s["cubes"][side] = {k: pos for k, pos in s["cubes"][side].items() if pos != (r, c)}
    s["cubes"][player][n] = (r, c)
    if (r, c) == GOALS[player] or not s["cubes"][1 - player]:
        s["winner"] = player
    s["player"] = 1 - player
    s["die"] = 0
    return s


def get_rewards(state):
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0 if state["winner"] == p else 0.0 for p in range(2)]


def get_observations(state):
    return [deepcopy(state), deepcopy(state)]


def get_player_name(player_id):
    return {0: "Red", 1: "Blue", -1: "Die", -4: "Terminal"}[player_id]
