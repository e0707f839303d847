"""Kuhn poker. The board is both players' cards, the spare card, and three acts."""


def initial_states():
    return [
        {"board": [a, b, 3 - a - b, -1, -1, -1], "current_player": 1}
        for a in range(3)
        for b in range(3)
        if a != b
    ]


def initial_state():
    return initial_states()[0]


def acts(board):
    return [act for act in board[3:] if act >= 0]


def is_terminal(state):
    made = acts(state["board"])
    return len(made) >= 2 and made != [0, 1]


def legal_actions(state):
    return [] if is_terminal(state) else [0, 1]


def apply_action(state, action):
    board = state["board"][:]
    board[3 + len(acts(board))] = action
    return {"board": board, "current_player": 3 - state["current_player"]}


def returns(state):
    if not is_terminal(state):
        return {1: 0, 2: 0}
    board = state["board"]
    made = acts(board)
    if made[-2] > made[-1]:
        gain = 1 if len(made) == 2 else -1
    else:
        gain = (1 + made[-1]) * (1 if board[0] > board[1] else -1)
    return {1: gain, 2: -gain}


def observation(state, player):
    seen = list(state["board"])
    seen[2 - player] = -1
    seen[2] = -1
    return seen


def infer_states(obs, player):
    mine = obs[player - 1]
    states = []
    for other in range(3):
        if other != mine:
            cards = [mine, other] if player == 1 else [other, mine]
            board = (*cards, 3 - mine - other, *obs[3:])
            states.append({"board": board, "current_player": 1 + len(acts(board)) % 2})
    return states
