"""Each player has a hidden card, low twice as often as high, and stakes 1 or 2. The higher card wins both stakes."""

DECK = [0] * 2 + [1] * 1


def initial_states():
    return [{"board": [a, b, 0, 0], "current_player": 1} for a in DECK for b in DECK]


def initial_state():
    return initial_states()[0]


def is_terminal(state):
    return state["board"][3] > 0


def legal_actions(state):
    return [] if is_terminal(state) else list(range(1, 3))


def apply_action(state, action):
    board = list(state["board"])
    board[1 + state["current_player"]] = action
    return {"board": board, "current_player": 3 - state["current_player"]}


def returns(state):
    a, b, first, second = state["board"]
    if second == 0:
        return {1: 0, 2: 0}
    gain = first - second if a == b else (a - b) * (first + second)
    return {1: gain, 2: -gain}


def observation(state, player):
    return [-1 if cell == 2 - player else state["board"][cell] for cell in range(4)]


def infer_states(obs, player):
    states = []
    for other in [0] * 2 + [1] * 1:
        board = list(obs)
        board[2 - player] = other
        states.append({"board": board, "current_player": 2 if board[2] > 0 and board[3] == 0 else 1})
    return states
