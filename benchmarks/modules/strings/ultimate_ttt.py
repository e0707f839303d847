"""Ultimate tic-tac-toe."""
from copy import deepcopy

LINES = [
    (0, 1, 2), (3, 4, 5), (6, 7, 8),
    (0, 3, 6), (1, 4, 7), (2, 5, 8),
    (0, 4, 8), (2, 4, 6),
]


def get_initial_state():
    return {
        "boards": [[""] * 9 for _ in range(9)],
        "macro": [""] * 9,
        "forced": None,
        "turn": "X",
        "result": "",
    }


def grid_result(cells):
    """'X' or 'O' for a won grid, 'D' for a full one, '' otherwise."""
    for a, b, c in LINES:
        if cells[a] in ("X", "O") and cells[a] == cells[b] == cells[c]:
            return cells[a]
    return "D" if all(cells) else ""


def get_current_player(state):
    if state["result"]:
        return -4
    return "XO".index(state["turn"])


def get_legal_actions(state):
    if state["result"]:
        return []
    if state["forced"] is not None:
        open_boards = [state["forced"]]
    else:
        open_boards = [i for i, owner in enumerate(state["macro"]) if not owner]
    actions = []
    for b in open_boards:
        for i, cell in enumerate(state["boards"][b]):
            if not cell:
                actions.append(f"board {b} cell {i}")
    return actions


def apply_action(state, action):
    s = deepcopy(state)
    _, b, _, i = action.split()
    b, i = int(b), int(i)
    s["boards"][b][i] = s["turn"]
    s["macro"][b] = grid_result(s["boards"][b])
    s["result"] = grid_result(s["macro"])
    s["forced"] = None if s["macro"][i] else i
    s["turn"] = "O" if s["turn"] == "X" else "X"
    return s


def get_rewards(state):
    return {"X": [1.0, -1.0], "O": [-1.0, 1.0]}.get(state["result"], [0.0, 0.0])


def get_observations(state):
    return [deepcopy(state), deepcopy(state)]


def get_player_name(player_id):
    return {0: "X", 1: "O", -1: "chance", -4: "terminal"}[player_id]
