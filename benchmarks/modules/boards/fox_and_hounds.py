"""Fox and Hounds. board = [fox square, four hound squares]; player 1 is the fox.

action = piece index * 64 + destination square.
"""

FOX_STEPS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
HOUND_STEPS = [(1, -1), (1, 1)]


def initial_state():
    return {"board": [60, 1, 3, 5, 7], "current_player": 1}


def _moves(state):
    squares = state["board"]
    taken = set(squares)
    if state["current_player"] == 1:
        pieces, steps = [0], FOX_STEPS
    else:
        pieces, steps = [1, 2, 3, 4], HOUND_STEPS
    result = []
    for piece in pieces:
        row, col = squares[piece] >> 3, squares[piece] & 7
        for dr, dc in steps:
            r, c = row + dr, col + dc
            if 0 <= r <= 7 and 0 <= c <= 7 and r * 8 + c not in taken:
                result.append(piece * 64 + r * 8 + c)
    return result


def _winner(state):
    if state["board"][0] < 8:
        return 1
    if not _moves(state):
        return 3 - state["current_player"]
    return None


def legal_actions(state):
    return [] if is_terminal(state) else _moves(state)


def apply_action(state, action):
    piece, dest = divmod(action, 64)
    board = [*state["board"]]
    board[piece] = dest
    return {"board": board, "current_player": 3 - state["current_player"]}


def is_terminal(state):
    return _winner(state) is not None


def returns(state):
    winner = _winner(state)
    if winner is None:
        return {1: 0, 2: 0}
    return {1: 1, 2: -1} if winner == 1 else {1: -1, 2: 1}
