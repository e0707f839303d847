"""Kuhn poker, with OpenSpiel's numbers for its actions."""

import random

DECK = ["0", "1", "2"]


def get_initial_state():
    return {"cards": [], "acts": []}


def get_current_player(state):
    if len(state["cards"]) < 2:
        return -1
    if len(state["acts"]) >= 2 and state["acts"] != [0, 1]:
        return -4
    return len(state["acts"]) % 2


def get_legal_actions(state):
    if get_current_player(state) == -1:
        return [card for card in DECK if card not in state["cards"]]
    return [] if get_current_player(state) == -4 else ["0", "1"]


def apply_action(state, action):
    cards, acts = list(state["cards"]), list(state["acts"])
    if len(cards) < 2:
        cards.append(action)
    else:
        acts.append(int(action))
    return {"cards": cards, "acts": acts}


def get_rewards(state):
    if get_current_player(state) != -4:
        return [0, 0]
    cards, acts = state["cards"], state["acts"]
    if acts[-2] > acts[-1]:
        gain = 1 if len(acts) == 2 else -1
    else:
        gain = (1 + acts[-1]) * (1 if cards[0] > cards[1] else -1)
    return [gain, -gain]


def get_observations(state):
    return [{"card": state["cards"][player : player + 1], "acts": state["acts"][0:3]} for player in range(2)]


def get_player_name(player):
    return str(player)


def resample_history(history, player):
    seen = history[-1][0]
    mine = seen["card"][0]
    other = random.choice([card for card in DECK if card != mine])
    return ([mine, other] if player == 0 else [other, mine]) + [str(act) for act in seen["acts"]]
