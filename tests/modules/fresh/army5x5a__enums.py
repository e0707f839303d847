from enum import IntEnum

SIZE = 5
PLY_INDEX = 25
PASS = 625
CAP = 100


class Kind(IntEnum):
    GENERAL = 1
    INFANTRY = 2
    CAVALRY = 3


STEPS = {
    Kind.GENERAL: [(1, 0), (-1, 0), (0, 1), (0, -1), (0, 2), (0, -2)],
    Kind.INFANTRY: [(1, 0), (2, 0), (1, -1), (1, 1), (-1, 0)],
    Kind.CAVALRY: [(0, 3), (1, 2), (2, 1), (3, 0)],
}


def owner(piece):
    if piece == 0:
        return None
    return 1 if piece <= 3 else 2


def kind_of(piece):
    return Kind((piece - 1) % 3 + 1)


def initial_state():
    return {"board": [3, 2, 1, 2, 3] + [0] * 15 + [6, 5, 4, 5, 6] + [0], "current_player": 1}


def legal_actions(state):
    if is_terminal(state):
        return []
    board, player = state["board"], state["current_player"]
    forward = 1 if player == 1 else -1
    actions = []
    for src, piece in enumerate(board[:PLY_INDEX]):
        if owner(piece) != player:
            continue
        row, col = divmod(src, SIZE)
        for dr, dc in STEPS[kind_of(piece)]:
            r, c = row + dr * forward, col + dc
            if 0 <= r < SIZE and 0 <= c < SIZE and owner(board[r * SIZE + c]) != player:
                actions.append(src * 25 + r * SIZE + c)
    return sorted(actions) or [PASS]


def apply_action(state, action):
    board = state["board"].copy()
    if action != PASS:
        src, dst = divmod(action, 25)
        board[dst], board[src] = board[src], 0
    board[PLY_INDEX] += 1
    return {"board": board, "current_player": 3 - state["current_player"]}


def is_terminal(state):
    cells = state["board"][:PLY_INDEX]
    return 1 not in cells or 4 not in cells or state["board"][PLY_INDEX] >= CAP


def returns(state):
    cells = set(state["board"][:PLY_INDEX])
    if 4 not in cells:
        return {1: 1, 2: -1}
    if 1 not in cells:
        return {1: -1, 2: 1}
    return {1: 0, 2: 0}
