"""Threes, for one player on a 4x4 grid.

The game starts with the tiles 1, 1, 2, 2, 3, 3 on random cells. A swipe moves
each line by at most one cell: the first tile from the leading wall that can
step into a gap or merge does so, and everything behind it follows. A 1 merges
with a 2, and equal tiles of 3 or more merge. A swipe must move something.
The previewed tile then enters at the trailing end of a random line that moved,
and a new preview is drawn: 1 (40%), 2 (40%) or 3 (20%). The game ends when no
swipe is possible or after 100 swipes. A tile 3 * 2**k then scores 3**(k+1);
1s and 2s score nothing.
"""
import numpy as np

N = 4
MAX_SWIPES = 100
# quarter turns that make each direction point left
TURNS = {"left": 0, "up": 1, "right": 2, "down": 3}


def _draw_tile():
    return int(np.random.choice([1, 2, 3], p=[0.4, 0.4, 0.2]))


def _can_merge(a, b):
    if a + b == 3:
        return a != 0 and b != 0
    return a == b and a >= 3


def _shift_left(grid):
    """Return the shifted grid and the indices of the rows that moved."""
    out = grid.copy()
    moved = []
    for r, row in enumerate(grid):
        for c in range(N - 1):
            a, b = row[c], row[c + 1]
            if (a == 0 and b != 0) or _can_merge(a, b):
                out[r, c] = a + b
                out[r, c + 1:-1] = row[c + 2:]
                out[r, -1] = 0
                moved.append(r)
                break
    return out, moved


def get_initial_state():
    cells = np.zeros(N * N, dtype=np.int32)
    cells[:6] = [1, 1, 2, 2, 3, 3]
    np.random.shuffle(cells)
    return {"grid": cells.reshape(N, N), "next": _draw_tile(), "swipes": 0}


def get_legal_actions(state):
    if state["swipes"] >= MAX_SWIPES:
        return []
    return [d for d, k in TURNS.items() if _shift_left(np.rot90(state["grid"], k))[1]]


def apply_action(state, action):
    k = TURNS[action]
    grid, moved = _shift_left(np.rot90(state["grid"], k))
    if not moved:
        raise ValueError(f"cannot swipe {action}")
    row = moved[np.random.randint(len(moved))]
    grid[row, -1] = state["next"]
    return {
        "grid": np.rot90(grid, -k).copy(),
        "next": _draw_tile(),
        "swipes": state["swipes"] + 1,
    }


def get_current_player(state):
    return 0 if get_legal_actions(state) else -4


def get_player_name(player):
    return "player" if player == 0 else "terminal"


def get_rewards(state):
    if get_legal_actions(state):
        return [0.0]
    tiles = state["grid"][state["grid"] >= 3]
    ranks = np.log2(tiles // 3).round().astype(int)
    return [float(np.sum(3 ** (ranks + 1)))]


def get_observations(state):
    return [{"grid": state["grid"].tolist(), "next": state["next"], "swipes": state["swipes"]}]
