# Domineering on a 5x5 board.
# Player 1 places vertical dominoes, player 2 horizontal ones.
# The action is the top / left cell of the domino.

WIDTH = 5
HEIGHT = 5


def initial_state():
    board = []
    for _ in range(WIDTH * HEIGHT):
        board.append(0)
    return {"board": board, "current_player": 1}


def legal_actions(state):
    board = state["board"]
    actions = []
    for y in range(HEIGHT):
        for x in range(WIDTH):
            i = y * WIDTH + x
            if board[i] != 0:
                continue
            if state["current_player"] == 1:
                if y + 1 < HEIGHT and board[i + WIDTH] == 0:
                    actions.append(i)
            else:
                if x + 1 < WIDTH and board[i + 1] == 0:
                    actions.append(i)
    return actions


def apply_action(state, action):
    board = state["board"][:]
    player = state["current_player"]
    board[action] = player
    if player == 1:
        board[action + WIDTH] = player
        next_player = 2
    else:
        board[action + 1] = player
        next_player = 1
    return {"board": board, "current_player": next_player}


def is_terminal(state):
    return len(legal_actions(state)) == 0


def returns(state):
    if not is_terminal(state):
        return {1: 0.0, 2: 0.0}
    if state["current_player"] == 1:
        return {1: -1.0, 2: 1.0}
    else:
        return {1: 1.0, 2: -1.0}
