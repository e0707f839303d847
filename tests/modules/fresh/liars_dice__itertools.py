"""Liar's Dice with one six-sided die each; sixes are wild.

board = [die 1, die 2, last bid (0 = none), number of bids, challenged]
Bids 1..12 stand for (quantity - 1) * 6 + face. Action 0 calls "liar".
"""
import itertools

FACES = range(1, 7)
MAX_BID = 12
LIAR = 0


def initial_states():
    return [{"board": [a, b, 0, 0, 0], "current_player": 1} for a, b in itertools.product(FACES, repeat=2)]


def initial_state():
    return {"board": [1, 1, 0, 0, 0], "current_player": 1}


def legal_actions(state):
    *_, bid, _count, challenged = state["board"]
    if challenged:
        return []
    return ([LIAR] if bid else []) + list(range(bid + 1, MAX_BID + 1))


def apply_action(state, action):
    if action not in legal_actions(state):
        raise ValueError(f"illegal action {action!r}")
    d1, d2, bid, count, _ = state["board"]
    board = [d1, d2, bid, count, 1] if action == LIAR else [d1, d2, action, count + 1, 0]
    return {"board": board, "current_player": 3 - state["current_player"]}


def is_terminal(state):
    return bool(state["board"][-1])


def returns(state):
    if not is_terminal(state):
        return {1: 0, 2: 0}
    *dice, bid, _, _ = state["board"]
    quantity, face = (x + 1 for x in divmod(bid - 1, 6))
    bidder = state["current_player"]
    truthful = sum(d in {face, 6} for d in dice) >= quantity
    winner = bidder if truthful else 3 - bidder
    return {winner: 1, 3 - winner: -1}


def observation(state, player):
    obs = state["board"][:]
    obs[1 if player == 1 else 0] = -1
    return obs


def infer_states(obs, player):
    mover = (obs[3] + obs[4]) % 2 + 1
    return [{"board": [face if v == -1 else v for v in obs], "current_player": mover} for face in FACES]
