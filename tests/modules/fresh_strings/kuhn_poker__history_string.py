import random

CARDS = ["J", "Q", "K"]
TERMINAL_HISTORIES = {"pp", "bp", "bb", "pbp", "pbb"}


def get_initial_state():
    return {"cards": [], "history": ""}


def apply_action(state, action):
    if action.startswith("deal_"):
        return {"cards": state["cards"] + [action[5:]], "history": state["history"]}
    return {"cards": list(state["cards"]), "history": state["history"] + action[0].lower()}


def get_current_player(state):
    if len(state["cards"]) < 2:
        return -1
    if state["history"] in TERMINAL_HISTORIES:
        return -4
    return len(state["history"]) % 2


def get_player_name(player_id):
    return "Dealer" if player_id == -1 else f"Player {player_id}"


def get_rewards(state):
    h = state["history"]
    if h not in TERMINAL_HISTORIES:
        return [0.0, 0.0]
    if h.endswith("bp"):  # somebody folded
        return [1.0, -1.0] if h == "bp" else [-1.0, 1.0]
    stake = 2.0 if "b" in h else 1.0
    first, second = map(CARDS.index, state["cards"])
    return [stake, -stake] if first > second else [-stake, stake]


def get_legal_actions(state):
    player = get_current_player(state)
    if player == -4:
        return []
    if player == -1:
        return [f"deal_{c}" for c in CARDS if c not in state["cards"]]
    return ["Pass", "Bet"]


def get_observations(state):
    return [
        {"card": state["cards"][p] if p < len(state["cards"]) else None, "history": state["history"]}
        for p in (0, 1)
    ]


def resample_history(obs_action_history, player_id):
    obs = obs_action_history[-1][0]
    other = random.choice([c for c in CARDS if c != obs["card"]])
    cards = [obs["card"], other] if player_id == 0 else [other, obs["card"]]
    return [f"deal_{c}" for c in cards] + ["Pass" if ch == "p" else "Bet" for ch in obs["history"]]
