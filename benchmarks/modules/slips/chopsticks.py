# Chopsticks with rollover.
# board = [p1 left, p1 right, p2 left, p2 right, moves made]
# actions 0-3: tap (own hand * 2 + opponent's hand)
# actions 4-8: split, leaving (action - 4) fingers on the left hand

FINGERS = 5
MAX_MOVES = 40


def initial_state():
    return {"board": [1, 1, 1, 1, 0], "current_player": 1}


def offsets(state):
    if state["current_player"] == 1:
        return 0, 2
    else:
        return 2, 0


def is_terminal(state):
    a, b, c, d, moves = state["board"]
    return a + b == 0 or c + d == 0 or moves >= MAX_MOVES


def legal_actions(state):
    actions = []
    if is_terminal(state):
        return actions
    board = state["board"]
    me, opp = offsets(state)
    for i in range(2):
        for j in range(2):
            if board[me + i] > 0 and board[opp + j] > 0:
                actions.append(i * 2 + j)
    total = board[me] + board[me + 1]
    for left in range(FINGERS):
        right = total - left
        if 0 <= right < FINGERS and left != board[me] and left != board[me + 1]:
            actions.append(4 + left)
    return actions


def apply_action(state, action):
    board = [x for x in state["board"]]
    me, opp = offsets(state)
    if action < 4:
        target = opp + action % 2
        board[target] = (board[target] + board[me + action // 2]) % FINGERS
    else:
        total = board[me] + board[me + 1]
        board[me] = action - 4
        board[me + 1] = total - board[me]
    board[4] = board[4] + 1
    return {"board": board, "current_player": 3 - state["current_player"]}


def returns(state):
    board = state["board"]
    if board[0] == 0 and board[1] == 0:
        return {1: -1, 2: 1}
    if board[2] == 0 and board[3] == 0:
        return {1: 1, 2: -1}
    return {1: 0, 2: 0}
