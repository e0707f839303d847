"""Goofspiel with four cards. Bids are sealed; a tied prize is discarded."""
import copy
import random

NUM_CARDS = 4


def get_initial_state():
    prizes = list(range(1, NUM_CARDS + 1))
    random.shuffle(prizes)
    return {
        "prizes": prizes,
        "hands": [list(range(1, NUM_CARDS + 1)) for _ in range(2)],
        "pending": [None, None],
        "points": [0, 0],
        "rounds": [],
    }


def get_current_player(state):
    if not state["prizes"]:
        return -4
    return state["pending"].index(None)


def get_player_name(player_id):
    return f"bidder_{player_id}" if player_id >= 0 else "terminal"


def get_legal_actions(state):
    player = get_current_player(state)
    return [] if player < 0 else [f"bid_{c}" for c in state["hands"][player]]


def apply_action(state, action):
    if action not in get_legal_actions(state):
        raise ValueError(f"Illegal action {action}")
    s = copy.deepcopy(state)
    player = get_current_player(s)
    card = int(action.split("_")[1])
    s["hands"][player].remove(card)
    s["pending"][player] = card
    if None not in s["pending"]:
        first, second = s["pending"]
        prize = s["prizes"].pop(0)
        if first != second:
            s["points"][0 if first > second else 1] += prize
        s["rounds"].append([prize, first, second])
        s["pending"] = [None, None]
    return s


def get_rewards(state):
    if state["prizes"]:
        return [0.0, 0.0]
    diff = state["points"][0] - state["points"][1]
    return [float(diff), float(-diff)]


def get_observations(state):
    views = []
    for player in range(2):
        views.append({
            "prize": state["prizes"][0] if state["prizes"] else None,
            "hand": list(state["hands"][player]),
            "bid": state["pending"][0],
            "rounds": copy.deepcopy(state["rounds"]),
        })
    return views
