T = 8

STEPS, TYPE, LAST, GUESS, STATUS = 0, 2, 4, 6, 8
WALKING, GUESSING, P1_WON, P2_WON, DRAWN = range(5)


def initial_states():
    states = []
    for t1 in (0, 1):
        for t2 in (0, 1):
            states.append({"board": [0, 0, t1, t2, -1, -1, -1, -1, WALKING], "current_player": 1})
    return states


def initial_state():
    return initial_states()[0]


def is_terminal(state):
    return state["board"][STATUS] >= P1_WON


def legal_actions(state):
    if is_terminal(state):
        return []
    return [0, 1]


def apply_action(state, action):
    b = list(state["board"])
    player = state["current_player"]
    i = player - 1
    next_player = 3 - player

    if b[STATUS] == WALKING:
        if action == (b[STEPS + i] + b[TYPE + i]) % 2:
            b[STEPS + i] += 1
            b[LAST + i] = action
            if b[STEPS] == T and b[STEPS + 1] == T:
                b[STATUS] = GUESSING
        else:
            b[STATUS] = P2_WON if player == 1 else P1_WON
    else:
        b[GUESS + i] = action
        if player == 2:
            right1 = b[GUESS] == b[TYPE + 1]
            right2 = b[GUESS + 1] == b[TYPE]
            if right1 == right2:
                b[STATUS] = DRAWN
            elif right1:
                b[STATUS] = P1_WON
            else:
                b[STATUS] = P2_WON
            next_player = 2
    return {"board": b, "current_player": next_player}


def returns(state):
    status = state["board"][STATUS]
    if status == P1_WON:
        return {1: 1.0, 2: -1.0}
    elif status == P2_WON:
        return {1: -1.0, 2: 1.0}
    return {1: 0.0, 2: 0.0}


def observation(state, player):
    obs = list(state["board"])
    obs[TYPE + 2 - player] = -1
    return obs


def _player_to_move(b):
    if b[GUESS] != -1:
        return 2
    if b[STATUS] == P1_WON:
        return 1
    if b[STATUS] == P2_WON:
        return 2
    return 1 if b[STEPS] == b[STEPS + 1] else 2


def infer_states(obs, player):
    opp = 2 - player
    if obs[LAST + opp] == -1:
        candidates = [0, 1]
    else:
        candidates = [(obs[LAST + opp] - (obs[STEPS + opp] - 1)) % 2]
    result = []
    for t in candidates:
        b = list(obs)
        b[TYPE + opp] = t
        result.append({"board": b, "current_player": _player_to_move(b)})
    return result
