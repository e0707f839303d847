import copy
import itertools

def initial_state():
    return {"board": [0] * 64, "current_player": 1}

def get_lines():
    lines = []
    for x, y, z in itertools.product(range(4), repeat=3):
        for dx, dy, dz in itertools.product([-1, 0, 1], repeat=3):
            if (dx, dy, dz) > (0, 0, 0) and all(0 <= v < 4 for v in (x + 3 * dx, y + 3 * dy, z + 3 * dz)):
                lines.append([(x + i * dx) * 16 + (y + i * dy) * 4 + z + i * dz for i in range(4)])
    return lines

LINES = get_lines()

def get_winner(state):
    for line in LINES:
        values = [state["board"][i] for i in line]
        if values[0] != 0 and len(set(values)) == 1:
            return values[0]
    return None

def is_terminal(state):
    return get_winner(state) is not None or all(cell != 0 for cell in state["board"])

def legal_actions(state):
    if is_terminal(state):
        return []
    return [i for i in range(64) if state["board"][i] == 0]

def apply_action(state, action):
    new_state = copy.deepcopy(state)
    new_state["board"][action] = state["current_player"]
    new_state["current_player"] = 3 - state["current_player"]
    return new_state

def returns(state):
    w = get_winner(state)
    if w == 1:
        return {1: 1.0, 2: -1.0}
    elif w == 2:
        return {1: -1.0, 2: 1.0}
    return {1: 0.0, 2: 0.0}
