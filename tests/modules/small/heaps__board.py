"""Take 1 or 2 from one of two heaps. Taking 2 of the second heap gives another turn. The last take wins."""


def initial_state():
    return {"board": [2, 4, 0], "current_player": 1}


def is_terminal(state):
    return state["board"][0] + state["board"][1] <= 0


def legal_actions(state):
    return [2 * heap + take - 1 for heap in (0, 1) for take in (1, 2) if take <= state["board"][heap]]


def apply_action(state, action):
    board, player = list(state["board"]), state["current_player"]
    board[action // 2] -= action % 2 + 1
    board[2] = player
    return {"board": board, "current_player": player if action >= 3 else 3 - player}


def returns(state):
    if not is_terminal(state):
        return {1: 0, 2: 0}
    gain = 1 if state["board"][2] < 2 else -1
    return {1: gain, 2: -gain}
