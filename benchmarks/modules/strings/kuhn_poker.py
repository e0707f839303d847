"""Kuhn poker."""

CARDS = ["J", "Q", "K"]
ENDINGS = {"check check", "bet call", "bet fold", "check bet call", "check bet fold"}


def get_initial_state():
    return {"cards": [], "history": []}


def get_current_player(state):
    if len(state["cards"]) < 2:
        return -1
    if " ".join(state["history"]) in ENDINGS:
        return -4
    return len(state["history"]) % 2


def get_legal_actions(state):
    player = get_current_player(state)
    if player == -4:
        return []
    if player == -1:
        return ["deal:" + c for c in CARDS if c not in state["cards"]]
    if "bet" in state["history"]:
        return ["call", "fold"]
    return ["check", "bet"]


def apply_action(state, action):
    cards = state["cards"][:]
    history = state["history"][:]
    if action.startswith("deal:"):
        cards.append(action.split(":")[1])
    else:
        history.append(action)
    return {"cards": cards, "history": history}


def get_rewards(state):
    if get_current_player(state) != -4:
        return [0.0, 0.0]
    history = state["history"]
    if history[-1] == "fold":
        winner = len(history) % 2
        amount = 1.0
    else:
        winner = 0 if CARDS.index(state["cards"][0]) > CARDS.index(state["cards"][1]) else 1
        amount = 2.0 if "call" in history else 1.0
    return [amount, -amount] if winner == 0 else [-amount, amount]


def get_observations(state):
    observations = []
    for p in range(2):
        card = state["cards"][p] if p < len(state["cards"]) else None
        observations.append({"card": card, "history": list(state["history"])})
    return observations


def get_player_name(player_id):
    names = {-1: "dealer", -4: "terminal"}
    return names.get(player_id, "Player %d" % player_id)
