WIN_LINES = [
    (0, 1, 2), (3, 4, 5), (6, 7, 8),  # rows
    (0, 3, 6), (1, 4, 7), (2, 5, 8),  # columns
    (0, 4, 8), (2, 4, 6),             # diagonals
]


def initial_state():
    return {"board": [0] * 9, "current_player": 1}


def _winner(board):
    for a, b, c in WIN_LINES:
        if board[a] != 0 and board[a] == board[b] == board[c]:
            return board[a]
    return None


def legal_actions(state):
    if is_terminal(state):
        return []
    return [i for i, v in enumerate(state["board"]) if v == 0]


def apply_action(state, action):
    board = list(state["board"])
    if board[action] != 0:
        raise ValueError(f"Cell {action} is already occupied")
    board[action] = state["current_player"]
    return {"board": board, "current_player": 3 - state["current_player"]}


def is_terminal(state):
    return _winner(state["board"]) is not None or 0 not in state["board"]


def returns(state):
    w = _winner(state["board"])
    if w is None:
        return {1: 0.0, 2: 0.0}
    return {w: 1.0, 3 - w: -1.0}
