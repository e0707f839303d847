"""Solitaire Yacht with five dice, two rerolls and six categories."""
import copy
import itertools
from collections import Counter

NUM_DICE = 5

SCORERS = {
    "fives": lambda d: 5 * d.count(5),
    "sixes": lambda d: 6 * d.count(6),
    "full_house": lambda d: sum(d) if sorted(Counter(d).values()) == [2, 3] else 0,
    "straight": lambda d: 30 if len(set(d)) == 5 and max(d) - min(d) == 4 else 0,
    "choice": lambda d: sum(d),
    "yacht": lambda d: 50 if len(set(d)) == 1 else 0,
}


def get_initial_state():
    return {"dice": [], "rerolls": 2, "card": {name: None for name in SCORERS}}


def get_current_player(state):
    if all(v is not None for v in state["card"].values()):
        return -4
    return -1 if len(state["dice"]) < NUM_DICE else 0


def get_legal_actions(state):
    player = get_current_player(state)
    if player == -4:
        return []
    if player == -1:
        return [f"die={n}" for n in range(1, 7)]
    actions = [f"score={name}" for name, v in state["card"].items() if v is None]
    if state["rerolls"] > 0:
        keeps = set()
        for k in range(NUM_DICE):
            keeps.update(itertools.combinations(state["dice"], k))
        actions += ["keep=" + "".join(str(d) for d in keep) for keep in sorted(keeps)]
    return actions


def apply_action(state, action):
    new = copy.deepcopy(state)
    key, value = action.split("=")
    if key == "die":
        new["dice"].append(int(value))
        new["dice"].sort()
    elif key == "keep":
        new["dice"] = [int(ch) for ch in value]
        new["rerolls"] -= 1
    else:
        new["card"][value] = SCORERS[value](new["dice"])
        new["dice"] = []
        new["rerolls"] = 2
    return new


def get_rewards(state):
    if get_current_player(state) == -4:
        return [float(sum(state["card"].values()))]
    return [0.0]


def get_observations(state):
    return [copy.deepcopy(state)]


def get_player_name(player_id):
    return {0: "Player", -1: "Dice", -4: "Finished"}[player_id]
