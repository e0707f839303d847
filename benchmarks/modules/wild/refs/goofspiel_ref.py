import random


def get_initial_state():
    return {"shown": [random.randint(1, 4)], "bids": []}


def apply_action(state, action):
    shown, bids = state["shown"][:], state["bids"] + [int(action[4:])]
    if len(bids) in (2, 4, 6):
        shown.append(random.choice([c for c in (1, 2, 3, 4) if c not in shown]))
    return {"shown": shown, "bids": bids}


def tally(state):
    rounds = list(zip(state["shown"], state["bids"][::2], state["bids"][1::2]))
    return [sum(v for v, a, b in rounds if a > b), sum(v for v, a, b in rounds if b > a)]


def left(state, p):
    return [c for c in (1, 2, 3, 4) if c not in state["bids"][p::2]]


def get_current_player(state):
    return -4 if len(state["bids"]) == 8 else len(state["bids"]) % 2


def get_player_name(player_id):
    return "terminal" if player_id == -4 else f"player_{player_id}"


def get_rewards(state):
    a, b = tally(state) if len(state["bids"]) == 8 else (0, 0)
    return [float((a > b) - (a < b)), float((b > a) - (b < a))]


def get_legal_actions(state):
    return ["bid_%d" % c for c in left(state, len(state["bids"]) % 2)]


def get_observations(state):
    prize = state["shown"][-1] if len(state["bids"]) < 8 else None
    return [{"prize": prize, "hand": left(state, p), "points": tally(state)} for p in (0, 1)]
