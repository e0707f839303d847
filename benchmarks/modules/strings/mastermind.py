"""Mastermind against a random code: three pegs, four colours, six guesses."""
from itertools import product

COLOURS = "RGBY"
CODE_LENGTH = 3
MAX_GUESSES = 6


def get_initial_state():
    return {"secret": "", "guesses": []}


def feedback(secret, guess):
    """Return the numbers of black and white pegs."""
    black = sum(s == g for s, g in zip(secret, guess))
    common = sum(min(secret.count(c), guess.count(c)) for c in COLOURS)
    return black, common - black


def solved(state):
    return bool(state["guesses"]) and state["guesses"][-1]["black"] == CODE_LENGTH


def get_current_player(state):
    if len(state["secret"]) < CODE_LENGTH:
        return -1
    if solved(state) or len(state["guesses"]) >= MAX_GUESSES:
        return -4
    return 0


def get_legal_actions(state):
    player = get_current_player(state)
    if player == -1:
        return [f"hide:{c}" for c in COLOURS]
    if player == 0:
        return ["guess:" + "".join(code) for code in product(COLOURS, repeat=CODE_LENGTH)]
    return []


def apply_action(state, action):
    try:
        kind, value = action.split(":")
    except ValueError:
        raise ValueError(f"Malformed action: {action}")
    guesses = [dict(g) for g in state["guesses"]]
    if kind == "hide":
        return {"secret": state["secret"] + value, "guesses": guesses}
    black, white = feedback(state["secret"], value)
    guesses.append({"code": value, "black": black, "white": white})
    return {"secret": state["secret"], "guesses": guesses}


def get_rewards(state):
    if solved(state):
        return [round(1.0 - 0.1 * (len(state["guesses"]) - 1), 2)]
    return [-1.0] if get_current_player(state) == -4 else [0.0]


def get_observations(state):
    return [[f"{g['code']} {g['black']}B{g['white']}W" for g in state["guesses"]]]


def get_player_name(player_id):
    return "Codebreaker" if player_id == 0 else "Codemaker"
