import random
from copy import deepcopy

# Shedding game: match the top card's colour or number, otherwise draw.
# With an empty stock you pass; two passes in a row end the game, fewer cards winning.
COLOURS = "RGB"
NUMBERS = "1234"


def get_initial_state():
    deck = [c + n for c in COLOURS for n in NUMBERS]
    random.shuffle(deck)
    return {
        "hands": [deck[0:3], deck[3:6]],
        "top": deck[6],
        "stock": deck[8:],
        "passes": 0,
        "current": 0,
        "over": False,
    }


def get_legal_actions(state):
    if state["over"]:
        return []
    top = state["top"]
    plays = ["play " + c for c in sorted(state["hands"][state["current"]]) if c[0] == top[0] or c[1] == top[1]]
    if plays:
        return plays
    return ["draw"] if state["stock"] else ["pass"]


def apply_action(state, action):
    new = deepcopy(state)
    hand = new["hands"][new["current"]]
    new["passes"] = new["passes"] + 1 if action == "pass" else 0
    if action == "draw":
        hand.append(new["stock"].pop())
    elif action.startswith("play"):
        new["top"] = action.split()[1]
        hand.remove(new["top"])
    new["over"] = not hand or new["passes"] == 2
    new["current"] = 1 - new["current"]
    return new


def get_current_player(state):
    return -4 if state["over"] else state["current"]


def get_player_name(player_id):
    return {0: "Player 0", 1: "Player 1", -4: "terminal"}[player_id]


def get_rewards(state):
    a, b = map(len, state["hands"])
    if not state["over"] or a == b:
        return [0.0, 0.0]
    return [1.0, -1.0] if a < b else [-1.0, 1.0]


def get_observations(state):
    return [
        {"hand": sorted(state["hands"][p]), "top": state["top"], "opponent_cards": len(state["hands"][1 - p])}
        for p in range(2)
    ]
