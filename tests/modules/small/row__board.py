"""Mark the cells of a row of five in turn. Two neighbours win."""

SIZE = 5


def initial_state():
    return {"board": [0] * SIZE, "current_player": 1}


def winner(board):
    for cell in range(SIZE - 1):
        if board[cell] != 0 and board[cell] == board[cell + 1]:
            return board[cell]
    return 0


def is_terminal(state):
    return winner(state["board"]) > 0 or state["board"].count(0) == 0


def legal_actions(state):
    if is_terminal(state):
        return []
    return [cell for cell in range(SIZE) if state["board"][cell] == 0]


def apply_action(state, action):
    board = list(state["board"])
    board[action] = state["current_player"]
    return {"board": board, "current_player": 3 - state["current_player"]}


def returns(state):
    won = winner(state["board"])
    if won == 0:
        return {1: 0, 2: 0}
    return {1: 1, 2: -1} if won == 1 else {1: -1, 2: 1}
