"""Player 0 gets a hidden card and makes a claim. Player 1 trusts or doubts it, and a loaded die sets the stake."""

import random


def get_initial_state():
    return {"moves": []}


def get_current_player(state):
    return [-1, 0, 1, -1, -4][len(state["moves"])]


def get_legal_actions(state):
    return [
        ["low"] * 2 + ["high"] * 1,
        ["say low", "say high"],
        ["trust", "doubt"],
        ["single"] * 3 + ["double"] * 1,
        [],
    ][len(state["moves"])]


def apply_action(state, action):
    moves = list(state["moves"])
    moves.append(action)
    return {"moves": moves}


def get_rewards(state):
    if len(state["moves"]) < 4:
        return [0, 0]
    card, claim, answer, die = state["moves"]
    if answer == "trust":
        gain = 1 if claim == "say high" else 0
    else:
        gain = 2 if claim[4:] == card else -3
    gain *= 2 if die == "double" else 1
    return [gain, -gain]


def get_observations(state):
    return [state["moves"][0:4], state["moves"][1:4]]


def get_player_name(player):
    return str(player)


def resample_history(history, player):
    seen = history[-1][0]
    if player == 0:
        return list(seen)
    return [random.choice(["low"] * 2 + ["high"] * 1)] + list(seen)
