"""Quarto. A piece is four letters: Tall/Short, Light/Dark, Round/Quadratic, Hollow/Full."""
import itertools

ALL_PIECES = ["".join(p) for p in itertools.product("TS", "LD", "RQ", "HF")]


def _build_lines():
    lines = []
    for i in range(4):
        lines.append([(i, j) for j in range(4)])
        lines.append([(j, i) for j in range(4)])
    lines.append([(i, i) for i in range(4)])
    lines.append([(i, 3 - i) for i in range(4)])
    return lines


LINES = _build_lines()


def get_initial_state():
    return {
        "board": {(r, c): None for r in range(4) for c in range(4)},
        "pool": list(ALL_PIECES),
        "selected": None,
        "player": 0,
        "status": "playing",
    }


def has_quarto(board):
    for line in LINES:
        pieces = [board[cell] for cell in line]
        if None in pieces:
            continue
        if set.intersection(*(set(p) for p in pieces)):
            return True
    return False


def get_current_player(state):
    return state["player"] if state["status"] == "playing" else -4


def get_legal_actions(state):
    if state["status"] != "playing":
        return []
    if state["selected"] is None:
        return [f"give({piece})" for piece in state["pool"]]
    return [f"put({r}, {c})" for (r, c), piece in state["board"].items() if piece is None]


def apply_action(state, action):
    new = {**state, "board": dict(state["board"])}
    name, args = action.rstrip(")").split("(")
    if name == "give":
        new["selected"] = args
        new["pool"] = [p for p in state["pool"] if p != args]
        new["player"] ^= 1
    else:
        r, c = [int(x.strip()) for x in args.split(",")]
        new["board"][r, c] = state["selected"]
        new["selected"] = None
        if has_quarto(new["board"]):
            new["status"] = "won"
        elif not new["pool"]:
            new["status"] = "draw"
    return new


def get_rewards(state):
    if state["status"] != "won":
        return [0.0, 0.0]
    return [1.0, -1.0] if state["player"] == 0 else [-1.0, 1.0]


def get_observations(state):
    cells = [piece or "----" for piece in state["board"].values()]
    return [{"cells": cells, "selected": state["selected"]} for _ in range(2)]


def get_player_name(player_id):
    return "Player %s" % player_id
