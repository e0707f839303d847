"""army5x5a, from a rules text that does not say what happens at the ply cap."""

SIZE = 5
CELLS = SIZE * SIZE
CAP = 100
PASS = CELLS * CELLS

STEPS = {
    1: [(1, 0), (-1, 0), (0, 1), (0, -1), (0, 2), (0, -2)],
    2: [(1, 0), (2, 0), (1, -1), (1, 1), (-1, 0)],
    3: [(0, 3), (1, 2), (2, 1), (3, 0)],
}


def owner(piece):
    return (piece + 2) // 3


def initial_state():
    return {"board": [3, 2, 1, 2, 3] + [0] * 15 + [6, 5, 4, 5, 6, 0], "current_player": 1}


def legal_actions(state):
    if is_terminal(state):
        return []
    board, player = state["board"], state["current_player"]
    forward = 1 if player == 1 else -1
    actions = []
    for cell in range(CELLS):
        if owner(board[cell]) == player:
            for down, right in STEPS[(board[cell] - 1) % 3 + 1]:
                row, column = cell // SIZE + forward * down, cell % SIZE + right
                if 0 <= row < SIZE and 0 <= column < SIZE and owner(board[row * SIZE + column]) != player:
                    actions.append(cell * CELLS + row * SIZE + column)
    return actions or [PASS]


def apply_action(state, action):
    board = list(state["board"])
    if action != PASS:
        source, target = divmod(action, CELLS)
        board[source], board[target] = 0, board[source]
    board[CELLS] += 1
    return {"board": board, "current_player": 3 - state["current_player"]}


def is_terminal(state):
    cells = state["board"][:CELLS]
    return 1 not in cells or 4 not in cells or state["board"][CELLS] >= CAP


def returns(state):
    cells = state["board"][:CELLS]
    if 4 not in cells:
        return {1: 1, 2: -1}
    if 1 not in cells:
        return {1: -1, 2: 1}
    return {1: 0, 2: 0}
