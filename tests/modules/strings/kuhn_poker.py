"""Kuhn poker. Chance deals a card to each player in turn."""

import random

DECK = [0, 1, 2]
ENDINGS = (["Pass", "Pass"], ["Bet", "Pass"], ["Bet", "Bet"], ["Pass", "Bet", "Pass"], ["Pass", "Bet", "Bet"])


def get_initial_state():
    return {"cards": [], "bets": []}


def apply_action(state, action):
    cards, bets = list(state["cards"]), list(state["bets"])
    if action.startswith("Deal:"):
        cards.append(int(action[5:]))
    else:
        bets.append(action)
    return {"cards": cards, "bets": bets}


def get_current_player(state):
    if len(state["cards"]) < 2:
        return -1
    if state["bets"] in ENDINGS:
        return -4
    return len(state["bets"]) % 2


def get_player_name(player_id):
    return {-1: "chance", -4: "terminal"}.get(player_id, f"player {player_id}")


def get_rewards(state):
    bets = state["bets"]
    if bets not in ENDINGS:
        return [0.0, 0.0]
    if bets[-2:] == ["Bet", "Pass"]:
        winner, stake = len(bets) % 2, 1.0
    else:
        winner = 0 if state["cards"][0] > state["cards"][1] else 1
        stake = 2.0 if "Bet" in bets else 1.0
    return [stake, -stake] if winner == 0 else [-stake, stake]


def get_legal_actions(state):
    player = get_current_player(state)
    if player == -1:
        return [f"Deal:{card}" for card in DECK if card not in state["cards"]]
    return [] if player == -4 else ["Pass", "Bet"]


def get_observations(state):
    cards = state["cards"] + [None, None]
    return [{"card": cards[player], "bets": list(state["bets"])} for player in range(2)]


def resample_history(obs_action_history, player_id):
    observation, _ = obs_action_history[-1]
    own = observation["card"]
    other = random.choice([card for card in DECK if card != own])
    cards = [own, other] if player_id == 0 else [other, own]
    return [f"Deal:{card}" for card in cards] + observation["bets"]
