"""Shut the Box for one player. The payoff is the share of the pips shut."""
from itertools import combinations

TILES = list(range(1, 10))


def get_initial_state():
    return {"open": list(TILES), "roll": None, "done": False}


def options(tiles, total):
    found = []
    for size in range(1, len(tiles) + 1):
        for combo in combinations(tiles, size):
            if sum(combo) == total:
                found.append(combo)
    return found


def get_current_player(state):
    if state["done"]:
        return -4
    return -1 if state["roll"] is None else 0


def get_legal_actions(state):
    if state["done"]:
        return []
    if state["roll"] is None:
        # One die is used once 7, 8 and 9 are all shut.
        if max(state["open"]) <= 6:
            return [f"roll {a}" for a in range(1, 7)]
        return [f"roll {a} {b}" for a in range(1, 7) for b in range(1, 7)]
    return ["shut " + " ".join(map(str, combo)) for combo in options(state["open"], state["roll"])]


def apply_action(state, action):
    verb, *rest = action.split()
    numbers = [int(x) for x in rest]
    if verb == "roll":
        total = sum(numbers)
        stuck = not options(state["open"], total)
        return {"open": list(state["open"]), "roll": total, "done": stuck}
    remaining = [t for t in state["open"] if t not in numbers]
    return {"open": remaining, "roll": None, "done": len(remaining) == 0}


def get_rewards(state):
    if not state["done"]:
        return [0.0]
    return [1.0 - sum(state["open"]) / sum(TILES)]


def get_observations(state):
    return [{"open": tuple(state["open"]), "roll": state["roll"]}]


def get_player_name(player_id):
    return "Dice" if player_id == -1 else "Player"
