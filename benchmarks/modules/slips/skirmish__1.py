"""Skirmish: two small armies on a 5x5 field.

Cells 0-24 hold units (positive for player 1, negative for player 2) and cell 25
counts plies. An action is source * 25 + destination. Taking the general wins;
at the ply limit the army with more material wins.
"""
from typing import Dict, List

W = 5
CELLS = W * W
PLY = 25
MAX_PLIES = 50
PASS = CELLS * CELLS

SOLDIER, RIDER, GENERAL = 1, 2, 3
VALUE = {SOLDIER: 1, RIDER: 2, GENERAL: 0}
ORTHOGONAL = [(1, 0), (-1, 0), (0, 1), (0, -1)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
MOVES = {SOLDIER: ORTHOGONAL, RIDER: DIAGONAL, GENERAL: ORTHOGONAL + DIAGONAL}
REACH = {SOLDIER: 1, RIDER: 2, GENERAL: 1}


def initial_state() -> dict:
    home = [RIDER, SOLDIER, GENERAL, SOLDIER, RIDER]
    front = [0, 0, SOLDIER, 0, 0]
    board = home + front + [0] * W + [-u for u in front] + [-u for u in home]
    return {"board": board + [0], "current_player": 1}


def is_terminal(state: dict) -> bool:
    field = state["board"][:CELLS]
    if GENERAL not in field or -GENERAL not in field:
        return True
    return state["board"][PLY] >= MAX_PLIES


def legal_actions(state: dict) -> List[int]:
    if is_terminal(state):
        return []
    board = state["board"]
    sign = 1 if state["current_player"] == 1 else -1
    actions = []
    for src in range(CELLS):
        unit = board[src] * sign
        if unit <= 0:
            continue
        row, col = divmod(src, W)
        for dr, dc in MOVES[unit]:
            for dist in range(1, REACH[unit] + 1):
                r, c = row + dr * dist, col + dc * dist
                if not (0 <= r < W and 0 <= c < W):
                    break
                target = board[r * W + c] * sign
                if target <= 0:
                    actions.append(src * CELLS + r * W + c)
                if target != 0:
                    break
    return sorted(actions) or [PASS]


def apply_action(state: dict, action: int) -> dict:
    board = state["board"][:]
    player = state["current_player"]
    if action != PASS:
        src, dst = divmod(action, CELLS)
        unit = board[src]
        far_row = W - 1 if player == 1 else 0
        if abs(unit) == SOLDIER and dst // W == far_row:
            unit = RIDER if player == 1 else -RIDER
        board[src] = 0
        board[dst] = unit
    board[PLY] += 1
    return {"board": board, "current_player": 3 - player}


def returns(state: dict) -> Dict[int, float]:
    if not is_terminal(state):
        return {1: 0.0, 2: 0.0}
    field = state["board"][:CELLS]
    if -GENERAL not in field:
        lead = 1
    elif GENERAL not in field:
        lead = -1
    else:
        lead = sum(VALUE[u] for u in field if u > 0) - sum(VALUE[-u] for u in field if u < 0)
    if lead == 0:
        return {1: 0.0, 2: 0.0}
    return {1: 1.0, 2: -1.0} if lead > 0 else {1: -1.0, 2: 1.0}
