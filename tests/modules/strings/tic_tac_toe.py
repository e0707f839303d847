"""Tic-tac-toe. An action is the mark and its row and column, as in "x(0,2)"."""

from copy import deepcopy

MARKS = "xo"
LINES = (
    [[(r, c) for c in range(3)] for r in range(3)]
    + [[(r, c) for r in range(3)] for c in range(3)]
    + [[(i, i) for i in range(3)], [(i, 2 - i) for i in range(3)]]
)


def _name(mark, row, col):
    return f"{mark}({row},{col})"


def _winner(grid):
    for (a, b), (c, d), (e, f) in LINES:
        if grid[a][b] is not None and grid[a][b] == grid[c][d] == grid[e][f]:
            return MARKS.index(grid[a][b])
    return None


def _moves(state):
    mark, grid = MARKS[state["turn"]], state["grid"]
    return {_name(mark, r, c): (r, c) for r in range(3) for c in range(3) if grid[r][c] is None}


def get_initial_state():
    return {"grid": [[None] * 3 for _ in range(3)], "turn": 0}


def apply_action(state, action):
    row, col = _moves(state)[action]
    grid = [list(cells) for cells in state["grid"]]
    grid[row][col] = MARKS[state["turn"]]
    return {"grid": grid, "turn": 1 - state["turn"]}


def get_current_player(state):
    full = all(cell is not None for row in state["grid"] for cell in row)
    return -4 if full or _winner(state["grid"]) is not None else state["turn"]


def get_player_name(player_id):
    return MARKS[player_id] if player_id in (0, 1) else "nobody"


def get_rewards(state):
    winner = _winner(state["grid"])
    if winner is None:
        return [0.0, 0.0]
    return [1.0 if player == winner else -1.0 for player in (0, 1)]


def get_legal_actions(state):
    return [] if get_current_player(state) == -4 else list(_moves(state))


def get_observations(state):
    return [{"grid": deepcopy(state["grid"]), "mark": mark} for mark in MARKS]
