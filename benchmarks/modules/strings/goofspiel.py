"""Goofspiel with six cards. Bids are made in turn, and hidden until both are in."""
import copy

N = 6


def get_initial_state():
    cards = range(1, N + 1)
    return {
        "hands": [set(cards), set(cards)],
        "prizes": set(cards),
        "prize": None,
        "pending": None,
        "points": [0, 0],
        "carry": 0,
    }


def get_current_player(state):
    if state["prize"] is None:
        return -1 if state["prizes"] else -4
    return 0 if state["pending"] is None else 1


def get_legal_actions(state):
    p = get_current_player(state)
    if p == -4:
        return []
    if p == -1:
        return [f"prize_{v}" for v in sorted(state["prizes"])]
    return [f"bid_{v}" for v in sorted(state["hands"][p])]


def apply_action(state, action):
    nxt = copy.deepcopy(state)
    kind, _, number = action.partition("_")
    value = int(number)
    if kind == "prize":
        nxt["prizes"].discard(value)
        nxt["prize"] = value
        return nxt
    p = get_current_player(state)
    nxt["hands"][p] -= {value}
    if p == 0:
        nxt["pending"] = value
        return nxt
    stake = nxt["prize"] + nxt["carry"]
    if value == nxt["pending"]:
        nxt["carry"] = stake  # a tied prize rolls over to the next round
    else:
        nxt["points"][int(value > nxt["pending"])] += stake
        nxt["carry"] = 0
    nxt["prize"] = nxt["pending"] = None
    return nxt


def get_rewards(state):
    if get_current_player(state) != -4:
        return [0.0, 0.0]
    diff = state["points"][0] - state["points"][1]
    sign = (diff > 0) - (diff < 0)
    return [float(sign), float(-sign)]


def get_observations(state):
    return [
        dict(hand=sorted(hand), prize=state["prize"], points=tuple(state["points"]))
        for hand in state["hands"]
    ]


def get_player_name(player_id):
    return "Chance" if player_id < 0 else ("North", "South")[player_id]
