import itertools

MAX_RAISES = 2


def initial_state():
    return {"board": [0, 1, 2, 0, 1, 1, 0, 0, 0], "current_player": 1}


def initial_states():
    out = []
    for a, b, c in itertools.permutations(range(6), 3):
        out.append({"board": [a, b, c, 0, 1, 1, 0, 0, 0], "current_player": 1})
    return out


def legal_actions(state):
    b = state["board"]
    if b[8] != 0:
        return []
    p = state["current_player"]
    mine = b[4] if p == 1 else b[5]
    theirs = b[5] if p == 1 else b[4]
    acts = []
    if mine < theirs:
        acts.append(0)
    acts.append(1)
    if b[6] < MAX_RAISES:
        acts.append(2)
    return acts


def apply_action(state, action):
    c1, c2, table, rnd, in1, in2, raises, acts, status = state["board"]
    p = state["current_player"]
    nxt = 2 if p == 1 else 1
    chips = {1: in1, 2: in2}
    acts += 1

    if action == 0:
        status = 1
    elif action == 1:
        opening_check = acts == 1 and in1 == in2
        chips[p] = chips[nxt]
        if not opening_check:
            if rnd == 0:
                rnd, raises, acts, nxt = 1, 0, 0, 1
            else:
                status = 2
    elif action == 2:
        chips[p] = chips[nxt] + (2 if rnd == 0 else 4)
        raises += 1
    else:
        raise ValueError("unknown action " + str(action))

    return {
        "board": [c1, c2, table, rnd, chips[1], chips[2], raises, acts, status],
        "current_player": nxt,
    }


def is_terminal(state):
    return state["board"][8] != 0


def returns(state):
    b = state["board"]
    if b[8] == 0:
        return {1: 0.0, 2: 0.0}

    def score(card):
        return card // 2 + (10 if card // 2 == b[2] // 2 else 0)

    if b[8] == 1:
        p1_wins = state["current_player"] == 1
    elif score(b[0]) == score(b[1]):
        return {1: 0.0, 2: 0.0}
    else:
        p1_wins = score(b[0]) > score(b[1])
    net = float(b[5]) if p1_wins else -float(b[4])
    return {1: net, 2: -net}


def observation(state, player):
    obs = state["board"][:]
    if player == 1:
        obs[1] = -1
    else:
        obs[0] = -1
    if obs[3] == 0:
        obs[2] = -1
    return obs


def infer_states(obs, player):
    hidden = [i for i in range(3) if obs[i] == -1]
    unseen = [c for c in range(6) if c not in obs[:3]]
    out = []
    for cards in itertools.permutations(unseen, len(hidden)):
        b = list(obs)
        for i, c in zip(hidden, cards):
            b[i] = c
        out.append({"board": b, "current_player": 1 if b[7] % 2 == 0 else 2})
    return out
