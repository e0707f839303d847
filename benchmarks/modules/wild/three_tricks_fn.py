import copy
import random

SUITS = "HS"
RANKS = "1234"


def get_initial_state():
    deck = [r + s for s in SUITS for r in RANKS]
    random.shuffle(deck)
    return {"hands": [sorted(deck[:3]), sorted(deck[3:6])], "lead": None,
            "to_play": 0, "tricks": [0, 0]}


def get_current_player(state):
    if sum(state["tricks"]) == 3:
        return -4
    return state["to_play"]


def get_player_name(player_id):
    return "terminal" if player_id == -4 else "player_" + str(player_id)


def get_legal_actions(state):
    if get_current_player(state) == -4:
        return []
    hand = state["hands"][state["to_play"]]
    if state["lead"] is not None:
        following = [c for c in hand if c[1] == state["lead"][1]]
        if following:
            return following
    return list(hand)


def apply_action(state, action):
    s = copy.deepcopy(state)
    p = s["to_play"]
    s["hands"][p].remove(action)
    if s["lead"] is None:
        s["lead"] = action
        s["to_play"] = 1 - p
        return s
    beats = int(action[0]) > int(s["lead"][0])
    winner = p if beats else 1 - p
    s["tricks"][winner] += 1
    s["to_play"] = winner
    s["lead"] = None
    return s


def get_rewards(state):
    if get_current_player(state) != -4:
        return [0.0, 0.0]
    diff = float(state["tricks"][0] - state["tricks"][1])
    return [diff, -diff]


def get_observations(state):
    return [{"hand": list(h), "lead": state["lead"], "tricks": list(state["tricks"])}
            for h in state["hands"]]
