"""Pentago. action = cell * 8 + quadrant * 2 + (1 for clockwise)."""

CORNERS = [(0, 0), (0, 3), (3, 0), (3, 3)]
FIVES = [
    [(r + k * dr) * 6 + c + k * dc for k in range(5)]
    for r in range(6)
    for c in range(6)
    for dr, dc in [(0, 1), (1, 0), (1, 1), (1, -1)]
    if 0 <= r + 4 * dr < 6 and 0 <= c + 4 * dc < 6
]


def initial_state():
    return {"board": [0] * 36, "current_player": 1}


def winners(board):
    return {board[line[0]] for line in FIVES if len({board[i] for i in line}) == 1} - {0}


def rotate(board, quadrant, clockwise):
    top, left = CORNERS[quadrant]
    block = [board[(top + r) * 6 + left:(top + r) * 6 + left + 3] for r in range(3)]
    if clockwise:
        block = list(zip(*reversed(block)))
    else:
        block = list(zip(*block))[::-1]
    for r, row in enumerate(block):
        start = (top + r) * 6 + left
        board[start:start + 3] = row


def is_terminal(state):
    return bool(winners(state["board"])) or 0 not in state["board"]


def legal_actions(state):
    if is_terminal(state):
        return []
    return [cell * 8 + twist for cell in range(36) if state["board"][cell] == 0 for twist in range(8)]


def apply_action(state, action):
    board = state["board"][:]
    cell, twist = divmod(action, 8)
    board[cell] = state["current_player"]
    if not winners(board):
        rotate(board, twist // 2, twist % 2 == 1)
    return {"board": board, "current_player": 3 - state["current_player"]}


def returns(state):
    won = winners(state["board"])
    if len(won) != 1:
        return {1: 0.0, 2: 0.0}
    return {p: 1.0 if p in won else -1.0 for p in (1, 2)}
