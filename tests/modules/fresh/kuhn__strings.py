from itertools import permutations

TERMINAL_HISTORIES = {"00", "10", "11", "010", "011"}


def _history(board):
    return "".join(str(a) for a in board[3:] if a != -1)


def initial_states():
    return [{"board": [*deal, -1, -1, -1], "current_player": 1} for deal in permutations(range(3))]


def initial_state():
    return initial_states()[0]


def is_terminal(state):
    return _history(state["board"]) in TERMINAL_HISTORIES


def legal_actions(state):
    return [] if is_terminal(state) else [0, 1]


def apply_action(state, action):
    board = list(state["board"])
    board[board.index(-1, 3)] = action
    return {"board": board, "current_player": 3 - state["current_player"]}


def returns(state):
    board = state["board"]
    history = _history(board)
    if history not in TERMINAL_HISTORIES:
        return {1: 0.0, 2: 0.0}
    if history.endswith("10"):
        # Whoever made the last move folded.
        payoff = 1.0 if len(history) == 2 else -1.0
    else:
        stake = 2.0 if "1" in history else 1.0
        payoff = stake if board[0] > board[1] else -stake
    return {1: payoff, 2: -payoff}


def observation(state, player):
    hidden = (2 - player, 2)
    return [-1 if i in hidden else v for i, v in enumerate(state["board"])]


def infer_states(obs, player):
    to_move = len(_history(obs)) % 2 + 1
    return [
        {"board": list(deal) + list(obs[3:]), "current_player": to_move}
        for deal in permutations(range(3))
        if deal[player - 1] == obs[player - 1]
    ]
