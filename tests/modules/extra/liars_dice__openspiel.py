"""Liar's dice for two players with one die each, under OpenSpiel's names for the actions."""

import random

SIDES = 3
WILD = SIDES
BIDS = [f"{count}-{face}" for count in (1, 2) for face in range(1, SIDES + 1)]


def get_initial_state():
    return {"dice": [], "bids": []}


def get_current_player(state):
    if len(state["dice"]) < 2:
        return -1
    return -4 if "Liar" in state["bids"] else len(state["bids"]) % 2


def get_legal_actions(state):
    player = get_current_player(state)
    if player == -4:
        return []
    if player == -1:
        return [f"Roll {face}" for face in range(1, SIDES + 1)]
    if not state["bids"]:
        return list(BIDS)
    return BIDS[BIDS.index(state["bids"][-1]) + 1 :] + ["Liar"]


def apply_action(state, action):
    if action.startswith("Roll"):
        return {"dice": state["dice"] + [int(action[5:])], "bids": []}
    return {"dice": list(state["dice"]), "bids": state["bids"] + [action]}


def get_rewards(state):
    if get_current_player(state) != -4:
        return [0.0, 0.0]
    count, face = map(int, state["bids"][-2].split("-"))
    bidder = len(state["bids"]) % 2
    shown = sum(die in (face, WILD) for die in state["dice"])
    winner = bidder if shown >= count else 1 - bidder
    return [1.0 if player == winner else -1.0 for player in (0, 1)]


def get_observations(state):
    return [{"die": state["dice"][player : player + 1], "bids": list(state["bids"])} for player in (0, 1)]


def get_player_name(player):
    return {-1: "chance", -4: "terminal"}.get(player, f"player {player}")


def resample_history(history, player):
    seen = history[-1][0]
    dice = [seen["die"][0] if seat == player else random.randint(1, SIDES) for seat in (0, 1)]
    return [f"Roll {die}" for die in dice] + seen["bids"]
