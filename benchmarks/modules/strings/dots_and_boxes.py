"""Dots and Boxes with 2 rows of 3 boxes."""
import copy

ROWS = 2
COLS = 3


def all_edges():
    edges = [("h", r, c) for r in range(ROWS + 1) for c in range(COLS)]
    edges += [("v", r, c) for r in range(ROWS) for c in range(COLS + 1)]
    return edges


def box_edges(r, c):
    return {("h", r, c), ("h", r + 1, c), ("v", r, c), ("v", r, c + 1)}


def get_initial_state():
    return {"drawn": set(), "boxes": {}, "current": 0}


def get_current_player(state):
    if len(state["drawn"]) == len(all_edges()):
        return -4
    return state["current"]


def get_legal_actions(state):
    return [f"{kind},{r},{c}" for kind, r, c in all_edges() if (kind, r, c) not in state["drawn"]]


def apply_action(state, action):
    new_state = copy.deepcopy(state)
    kind, *coords = action.split(",")
    row, col = map(int, coords)
    new_state["drawn"].add((kind, row, col))
    completed = 0
    for r in range(ROWS):
        for c in range(COLS):
            if (r, c) not in new_state["boxes"] and box_edges(r, c) <= new_state["drawn"]:
                new_state["boxes"][(r, c)] = state["current"]
                completed += 1
    if completed == 0:
        new_state["current"] = 1 - state["current"]
    return new_state


def get_rewards(state):
    if get_current_player(state) != -4:
        return [0.0, 0.0]
    owners = list(state["boxes"].values())
    first, second = owners.count(0), owners.count(1)
    if first == second:
        return [0.0, 0.0]
    return [1.0, -1.0] if first > second else [-1.0, 1.0]


def get_observations(state):
    view = {"drawn": sorted(state["drawn"]), "boxes": sorted(state["boxes"].items())}
    return [view, copy.deepcopy(view)]


def get_player_name(player_id):
    return f"Player {player_id + 1}"
