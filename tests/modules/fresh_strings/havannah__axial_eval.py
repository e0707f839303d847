import copy

RADIUS = 3
DIRS = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)]
CELLS = [(q, r) for q in range(-RADIUS, RADIUS + 1) for r in range(-RADIUS, RADIUS + 1) if abs(q + r) <= RADIUS]
CORNERS = {(q * RADIUS, r * RADIUS) for q, r in DIRS}


def sides_of(cell):
    q, r = cell
    return {(axis, v > 0) for axis, v in enumerate((q, r, -q - r)) if abs(v) == RADIUS}


def flood(seeds, allowed):
    seen = set(seeds)
    stack = list(seeds)
    while stack:
        q, r = stack.pop()
        for dq, dr in DIRS:
            n = (q + dq, r + dr)
            if n in allowed and n not in seen:
                seen.add(n)
                stack.append(n)
    return seen


def winning_shape(stones, cell):
    group = flood([cell], {c for c, p in stones.items() if p == stones[cell]})
    if len(group & CORNERS) >= 2:
        return "bridge"
    edges = set()
    for c in group - CORNERS:
        edges |= sides_of(c)
    if len(edges) >= 3:
        return "fork"
    if len(group) >= 6:
        rest = set(CELLS) - group
        if flood([c for c in rest if sides_of(c)], rest) != rest:
            return "ring"
        if any(all((q + dq, r + dr) in group for dq, dr in DIRS) for q, r in group):
            return "ring"
    return None


def get_initial_state():
    return {"stones": {}, "player": 0, "winner": None, "shape": None}


def apply_action(state, action):
    new_state = copy.deepcopy(state)
    cell = eval(action)
    new_state["stones"][cell] = state["player"]
    shape = winning_shape(new_state["stones"], cell)
    if shape:
        new_state["winner"] = state["player"]
        new_state["shape"] = shape
    new_state["player"] = 1 - state["player"]
    return new_state


def get_current_player(state):
    if state["winner"] is not None or len(state["stones"]) == len(CELLS):
        return -4
    return state["player"]


def get_player_name(player_id):
    return "White" if player_id == 0 else "Black"


def get_rewards(state):
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["winner"] == 0 else [-1.0, 1.0]


def get_legal_actions(state):
    if get_current_player(state) == -4:
        return []
    return [str(cell) for cell in CELLS if cell not in state["stones"]]


def get_observations(state):
    return [state, state]
