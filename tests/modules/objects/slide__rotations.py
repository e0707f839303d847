"""2048 on a 3 by 3 board, up to the tile 32. Every move is a slide to the left on a rotated board."""
import copy

import numpy as np

TURNS = {"left": 0, "up": 1, "right": 2, "down": 3}


def _slide(row):
    tiles = row[row != 0]
    merged, gained, i = [], 0, 0
    while i < len(tiles):
        if i + 1 < len(tiles) and tiles[i] == tiles[i + 1]:
            merged.append(tiles[i] * 2)
            gained += tiles[i] * 2
            i += 2
        else:
            merged.append(tiles[i])
            i += 1
    return np.array(merged + [0] * (3 - len(merged))), gained


def _move(board, direction):
    turned = np.rot90(board, TURNS[direction])
    result, gained = np.zeros_like(turned), 0
    for r in range(3):
        result[r], more = _slide(turned[r])
        gained += more
    return np.rot90(result, -TURNS[direction]), gained


def get_initial_state():
    return {"board": np.zeros((3, 3), dtype=int), "score": 0, "spawn": True}


def get_legal_actions(state):
    board = state["board"]
    if board.max() >= 32:
        return []
    if state["spawn"]:
        return [f"{r},{c}" for r, c in zip(*np.where(board == 0))]
    return [name for name in TURNS if not np.array_equal(_move(board, name)[0], board)]


def get_current_player(state):
    if not get_legal_actions(state):
        return -4
    return -1 if state["spawn"] else 0


def apply_action(state, action):
    new = copy.deepcopy(state)
    if new["spawn"]:
        r, c = map(int, action.split(","))
        new["board"][r, c] = 2
    else:
        new["board"], gained = _move(new["board"], action)
        new["score"] += gained
    new["spawn"] = not new["spawn"]
    return new


def get_rewards(state):
    return np.array([state["score"] / 100])


def get_observations(state):
    return [state["board"].tolist()]


def get_player_name(player):
    return {-1: "chance", -4: "terminal"}.get(player, f"Player {player}")
