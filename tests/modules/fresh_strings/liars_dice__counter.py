import random
from collections import Counter
from copy import deepcopy

DICE_EACH = 3
FACES = 6


def get_initial_state():
    return {"dice": {0: [], 1: []}, "bids": [], "loser": None}


def get_current_player(state):
    if state["loser"] is not None:
        return -4
    if len(state["dice"][1]) < DICE_EACH:
        return -1
    return len(state["bids"]) % 2


def apply_action(state, action):
    new = deepcopy(state)
    player = get_current_player(state)
    kind, *args = action.split()
    if kind == "roll":
        owner = 0 if len(new["dice"][0]) < DICE_EACH else 1
        new["dice"][owner].append(int(args[0]))
        new["dice"][owner].sort()
    elif kind == "bid":
        new["bids"].append(tuple(map(int, args[0].split("x"))))
    else:
        quantity, face = new["bids"][-1]
        counts = Counter(new["dice"][0] + new["dice"][1])
        total = counts[face] + (counts[1] if face != 1 else 0)  # ones are wild
        new["loser"] = player if total >= quantity else 1 - player
    return new


def get_player_name(player_id):
    return "chance" if player_id == -1 else f"P{player_id}"


def get_rewards(state):
    if state["loser"] is None:
        return [0.0, 0.0]
    return [-1.0 if p == state["loser"] else 1.0 for p in (0, 1)]


def get_legal_actions(state):
    player = get_current_player(state)
    if player == -4:
        return []
    if player == -1:
        return [f"roll {f}" for f in range(1, FACES + 1)]
    last = state["bids"][-1] if state["bids"] else (0, 0)
    actions = [f"bid {q}x{f}" for q in range(1, 2 * DICE_EACH + 1) for f in range(1, FACES + 1) if (q, f) > last]
    if state["bids"]:
        actions.append("liar")
    return actions


def get_observations(state):
    return [{"my_dice": tuple(dice), "bids": list(state["bids"])} for _, dice in sorted(state["dice"].items())]


def resample_history(obs_action_history, player_id):
    obs = obs_action_history[-1][0]
    actions = []
    for p in range(2):
        dice = obs["my_dice"] if p == player_id else [random.randint(1, FACES) for _ in range(DICE_EACH)]
        actions += [f"roll {d}" for d in dice]
    return actions + [f"bid {q}x{f}" for q, f in obs["bids"]]
