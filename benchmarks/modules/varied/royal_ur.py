"""The Royal Game of Ur, short version with three pieces each.

Pieces run from 0 (waiting) over squares 1-14 to 15 (home, exact throw needed).
Squares 5-12 are shared. A throw is the sum of four two-sided dice (0-4).
A piece may not land on a friendly piece. Landing on an enemy on a shared square
sends it back to 0, but an enemy on the central rosette (8) cannot be landed on.
Landing on a rosette (4, 8, 14) gives another throw. With no move one must pass.
The first to bring all pieces home wins 1 from the other, or 2 if the loser has
none home. After 70 throws have been played without a winner it is a draw.
"""
from math import comb

import numpy as np

PIECES = 3
HOME = 15
ROSETTES = (4, 8, 14)
MAX_THROWS = 70


def get_initial_state():
    track = np.zeros((2, HOME + 1), dtype=np.int8)
    track[:, 0] = PIECES
    return {"track": track, "turn": 0, "roll": None, "throws": 0}


def _shared(square):
    return 5 <= square <= 12


def _winner(state):
    done = np.flatnonzero(state["track"][:, HOME] == PIECES)
    return int(done[0]) if done.size else None


def _sources(state):
    track, me, roll = state["track"], state["turn"], state["roll"]
    if roll == 0:
        return []
    result = []
    for src in np.nonzero(track[me, :HOME])[0]:
        dst = src + roll
        if dst > HOME:
            continue
        if dst < HOME and track[me, dst]:
            continue
        if dst == 8 and track[1 - me, dst]:
            continue
        result.append(int(src))
    return result


def get_current_player(state):
    if _winner(state) is not None or state["throws"] >= MAX_THROWS:
        return -4
    return -1 if state["roll"] is None else state["turn"]


def get_player_name(player):
    return {0: "Light", 1: "Dark", -1: "chance", -4: "terminal"}[player]


def get_legal_actions(state):
    player = get_current_player(state)
    if player == -4:
        return []
    if player == -1:
        return [f"roll:{n}" for n in range(5)]
    return [f"move:{src}" for src in _sources(state)] or ["pass"]


def get_chance_outcomes(state):
    if get_current_player(state) != -1:
        return []
    return [(f"roll:{n}", comb(4, n) / 16) for n in range(5)]


def apply_action(state, action):
    new = dict(state, track=state["track"].copy())
    kind, _, arg = action.partition(":")
    if kind == "roll":
        new["roll"] = int(arg)
        return new

    track, me = new["track"], new["turn"]
    again = False
    if kind == "move":
        src = int(arg)
        dst = src + new["roll"]
        track[me, src] -= 1
        track[me, dst] += 1
        if _shared(dst) and track[1 - me, dst]:
            track[1 - me, dst] = 0
            track[1 - me, 0] += 1
        again = dst in ROSETTES
    new["roll"] = None
    new["throws"] += 1
    if not again:
        new["turn"] = 1 - me
    return new


def get_rewards(state):
    winner = _winner(state)
    if winner is None:
        return [0.0, 0.0]
    stake = 2.0 if state["track"][1 - winner, HOME] == 0 else 1.0
    rewards = np.full(2, -stake)
    rewards[winner] = stake
    return rewards.tolist()


def get_observations(state):
    return [dict(state, track=state["track"].tolist()) for _ in range(2)]
