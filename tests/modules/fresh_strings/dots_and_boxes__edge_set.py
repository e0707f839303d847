ROWS, COLS = 3, 3

ALL_EDGES = [("h", r, c) for r in range(ROWS + 1) for c in range(COLS)] + \
            [("v", r, c) for r in range(ROWS) for c in range(COLS + 1)]


def box_edges(r, c):
    return {("h", r, c), ("h", r + 1, c), ("v", r, c), ("v", r, c + 1)}


def get_initial_state():
    return {"edges": set(), "boxes": {}, "player": 0}


def apply_action(state, action):
    kind, r, c = action.split("_")
    edge = (kind, int(r), int(c))
    if edge in state["edges"]:
        raise ValueError(f"Line {action} has already been drawn")
    edges = state["edges"] | {edge}
    boxes = dict(state["boxes"])
    for br in range(ROWS):
        for bc in range(COLS):
            if (br, bc) not in boxes and box_edges(br, bc) <= edges:
                boxes[(br, bc)] = state["player"]
    # Completing a box earns another move.
    scored = len(boxes) > len(state["boxes"])
    return {"edges": edges, "boxes": boxes, "player": state["player"] if scored else 1 - state["player"]}


def get_current_player(state):
    return -4 if len(state["boxes"]) == ROWS * COLS else state["player"]


def get_player_name(player_id):
    return f"Player {player_id + 1}"


def get_rewards(state):
    if get_current_player(state) != -4:
        return [0.0, 0.0]
    owners = list(state["boxes"].values())
    margin = (owners.count(0) - owners.count(1)) / len(owners)
    return [margin, -margin]


def get_legal_actions(state):
    return [f"{k}_{r}_{c}" for k, r, c in ALL_EDGES if (k, r, c) not in state["edges"]]


def get_observations(state):
    view = {"edges": sorted(state["edges"]), "boxes": dict(state["boxes"]), "player": state["player"]}
    return [view] * 2
