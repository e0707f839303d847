import copy
import random

NUM_CARDS = 4
TERMINAL = -4


def get_initial_state():
    prizes = list(range(1, NUM_CARDS + 1))
    random.shuffle(prizes)
    return {
        "prizes": prizes,
        "hands": [list(range(1, NUM_CARDS + 1)) for _ in range(2)],
        "pending_bid": None,
        "points": [0, 0],
    }


def apply_action(state, action):
    s = copy.deepcopy(state)
    player = get_current_player(s)
    bid = int(action.split("_")[1])
    s["hands"][player].remove(bid)
    if player == 0:
        s["pending_bid"] = bid
        return s
    prize = s["prizes"].pop(0)
    # tied bids discard the prize
    if s["pending_bid"] > bid:
        s["points"][0] += prize
    elif bid > s["pending_bid"]:
        s["points"][1] += prize
    s["pending_bid"] = None
    return s


def get_current_player(state):
    if not state["prizes"]:
        return TERMINAL
    return 0 if state["pending_bid"] is None else 1


def get_player_name(player_id):
    return "terminal" if player_id == TERMINAL else f"player_{player_id}"


def get_rewards(state):
    a, b = state["points"]
    if state["prizes"] or a == b:
        return [0.0, 0.0]
    return [1.0, -1.0] if a > b else [-1.0, 1.0]


def get_legal_actions(state):
    p = get_current_player(state)
    return [] if p == TERMINAL else [f"bid_{c}" for c in state["hands"][p]]


def get_observations(state):
    prize = state["prizes"][0] if state["prizes"] else None
    return [{"prize": prize, "hand": list(h), "points": list(state["points"])} for h in state["hands"]]
