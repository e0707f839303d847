"""Battleship on 4x4 grids with two ships a side."""
import copy

GRID = 4
FLEET = [("cruiser", 3), ("destroyer", 2)]
ROW_NAMES = "ABCD"


def get_initial_state():
    return {
        "sides": [{"ships": {}, "shots": []}, {"ships": {}, "shots": []}],
        "phase": "placement",
        "current_player": 0,
        "winner": -1,
    }


def label(r, c):
    return ROW_NAMES[r] + str(c + 1)


def unlabel(text):
    return ROW_NAMES.find(text[0]), int(text[1]) - 1


def ship_cells(r, c, length, orientation):
    if orientation == "H":
        return [(r, c + i) for i in range(length)]
    return [(r + i, c) for i in range(length)]


def occupied(side):
    return {cell for cells in side["ships"].values() for cell in cells}


def get_current_player(state):
    return -4 if state["phase"] == "finished" else state["current_player"]


def get_legal_actions(state):
    if state["phase"] == "finished":
        return []
    side = state["sides"][state["current_player"]]
    actions = []
    if state["phase"] == "placement":
        name, length = FLEET[len(side["ships"])]
        taken = occupied(side)
        for r in range(GRID):
            for c in range(GRID):
                for o in "HV":
                    cells = ship_cells(r, c, length, o)
                    if all(x < GRID and y < GRID for x, y in cells) and taken.isdisjoint(cells):
                        actions.append(f"place_{name}_{label(r, c)}_{o}")
    else:
        for r in range(GRID):
            for c in range(GRID):
                if (r, c) not in side["shots"]:
                    actions.append(f"fire_{label(r, c)}")
    return actions


def apply_action(state, action):
    state = copy.deepcopy(state)
    p = state["current_player"]
    side, enemy = state["sides"][p], state["sides"][1 - p]
    tokens = action.split("_")
    if tokens[0] == "place":
        r, c = unlabel(tokens[2])
        side["ships"][tokens[1]] = ship_cells(r, c, dict(FLEET)[tokens[1]], tokens[3])
        if all(len(s["ships"]) == len(FLEET) for s in state["sides"]):
            state["phase"] = "battle"
    else:
        side["shots"].append(unlabel(tokens[1]))
        if occupied(enemy).issubset(side["shots"]):
            state["phase"] = "finished"
            state["winner"] = p
    state["current_player"] = 1 - p
    return state


def get_rewards(state):
    if state["winner"] == -1:
        return [0.0, 0.0]
    return [1.0 if i == state["winner"] else -1.0 for i in range(2)]


def get_observations(state):
    result = []
    for p, side in enumerate(state["sides"]):
        targets = occupied(state["sides"][1 - p])
        shots = {label(*cell): "hit" if cell in targets else "miss" for cell in side["shots"]}
        result.append({"ships": copy.deepcopy(side["ships"]), "shots": shots})
    return result


def get_player_name(player_id):
    return f"Admiral {player_id}"
