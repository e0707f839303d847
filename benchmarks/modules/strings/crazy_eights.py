"""Two-player Crazy Eights with a 28-card deck and no reshuffle."""
import copy

RANKS = ["5", "6", "7", "8", "9", "10", "J"]
SUITS = ["clubs", "diamonds", "hearts", "spades"]
HAND_SIZE = 4


def get_initial_state():
    return {
        "stock": [f"{r} of {s}" for s in SUITS for r in RANKS],
        "hands": {0: [], 1: []},
        "top_rank": None,
        "top_suit": None,
        "phase": "deal",
        "turn": 0,
        "passes": 0,
    }


def parse(card):
    rank, suit = card.split(" of ")
    return rank, suit


def get_current_player(state):
    if state["phase"] == "end":
        return -4
    if state["phase"] in ("deal", "draw"):
        return -1
    return state["turn"]


def get_legal_actions(state):
    phase = state["phase"]
    if phase == "end":
        return []
    if phase in ("deal", "draw"):
        return ["Deal " + card for card in state["stock"]]
    if phase == "nominate":
        return ["Nominate " + suit for suit in SUITS]
    actions = []
    for card in state["hands"][state["turn"]]:
        rank, suit = parse(card)
        if rank == "8" or rank == state["top_rank"] or suit == state["top_suit"]:
            actions.append("Play " + card)
    if state["stock"]:
        actions.append("Draw")
    elif not actions:
        actions.append("Pass")
    return sorted(actions)


def apply_action(state, action):
    s = copy.deepcopy(state)
    me = s["turn"]
    words = action.split(" ", 1)
    verb = words[0].lower()
    if verb == "deal":
        card = words[1]
        s["stock"].remove(card)
        dealt = len(s["hands"][0]) + len(s["hands"][1])
        if s["phase"] == "draw":
            s["hands"][me].append(card)
            s["phase"], s["turn"] = "play", 1 - me
        elif dealt < 2 * HAND_SIZE:
            s["hands"][dealt % 2].append(card)
        else:
            s["top_rank"], s["top_suit"] = parse(card)
            s["phase"] = "play"
    elif verb == "draw":
        s["phase"] = "draw"
    elif verb == "pass":
        s["passes"] += 1
        s["turn"] = 1 - me
        if s["passes"] == 2:
            s["phase"] = "end"
    elif verb == "nominate":
        s["top_suit"] = words[1]
        s["phase"], s["turn"] = "play", 1 - me
    else:
        s["hands"][me].remove(words[1])
        s["top_rank"], s["top_suit"] = parse(words[1])
        s["passes"] = 0
        if not s["hands"][me]:
            s["phase"] = "end"
        elif s["top_rank"] == "8":
            s["phase"] = "nominate"
        else:
            s["turn"] = 1 - me
    return s


def get_rewards(state):
    if state["phase"] != "end":
        return [0.0, 0.0]
    a, b = len(state["hands"][0]), len(state["hands"][1])
    if a == b:
        return [0.0, 0.0]
    return [1.0, -1.0] if a < b else [-1.0, 1.0]


def get_observations(state):
    return [
        {
            "hand": sorted(state["hands"][p]),
            "opponent_cards": len(state["hands"][1 - p]),
            "top": (state["top_rank"], state["top_suit"]),
        }
        for p in (0, 1)
    ]


def get_player_name(player_id):
    return "Dealer" if player_id == -1 else f"Player {player_id}"
