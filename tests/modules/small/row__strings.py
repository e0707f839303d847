"""Mark the cells of a row of five in turn. Two neighbours win."""

SIZE = 5


def get_initial_state():
    return {"board": [0] * SIZE, "turn": 0}


def winner(board):
    for cell in range(SIZE - 1):
        if board[cell] != 0 and board[cell] == board[cell + 1]:
            return board[cell]
    return 0


def get_current_player(state):
    if winner(state["board"]) > 0 or state["board"].count(0) == 0:
        return -4
    return state["turn"]


def get_legal_actions(state):
    if get_current_player(state) == -4:
        return []
    return [str(cell) for cell in range(SIZE) if state["board"][cell] == 0]


def apply_action(state, action):
    board = list(state["board"])
    board[int(action)] = state["turn"] + 1
    return {"board": board, "turn": 1 - state["turn"]}


def get_rewards(state):
    won = winner(state["board"])
    if won == 0:
        return [0, 0]
    return [1, -1] if won == 1 else [-1, 1]


def get_observations(state):
    return [state["board"][0:SIZE] for player in range(2)]


def get_player_name(player):
    return str(player)
