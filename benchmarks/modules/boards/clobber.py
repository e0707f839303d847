# Clobber on a 4x5 board. action = cell * 4 + direction
ROWS, COLS = 4, 5
DR = [-1, 0, 1, 0]
DC = [0, 1, 0, -1]


def initial_state():
    board = [1 if (r + c) % 2 == 0 else 2 for r in range(ROWS) for c in range(COLS)]
    return {"board": board, "current_player": 1}


def legal_actions(state):
    b = state["board"]
    me = state["current_player"]
    out = []
    for i, v in enumerate(b):
        if v == me:
            for d in range(4):
                r = i // COLS + DR[d]
                c = i % COLS + DC[d]
                if 0 <= r < ROWS and 0 <= c < COLS and b[r * COLS + c] == 3 - me:
                    out.append(i * 4 + d)
    return out


def apply_action(state, action):
    b = state["board"].copy()
    me = state["current_player"]
    i, d = action // 4, action % 4
    b[i] = 0
    b[i + DR[d] * COLS + DC[d]] = me
    return {"board": b, "current_player": 3 - me}


def is_terminal(state):
    return len(legal_actions(state)) == 0


def returns(state):
    if not is_terminal(state):
        return {1: 0, 2: 0}
    loser = state["current_player"]
    return {loser: -1, 3 - loser: 1}
