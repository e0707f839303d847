"""A card 0-2 lies face down. Player 1 may peek (costs 1), player 2 sets the stake, player 1 guesses.
Board: card, peeked, stake, guess (0 = not yet, else 1 + action). A card that was peeked at stays visible to player 1."""
def initial_states():
    return [{"board": [c, 0, 0, 0], "current_player": 1} for c in range(3)]
def initial_state():
    return initial_states()[0]
def is_terminal(state):
    return state["board"][3] != 0
def legal_actions(state):
    if is_terminal(state):
        return []
    return [0, 1, 2] if state["board"][2] else [0, 1]
def apply_action(state, action):
    b = list(state["board"])
    b[b.index(0, 1)] = action + 1
    return {"board": b, "current_player": 3 - state["current_player"]}
def returns(state):
    b = state["board"]
    if not is_terminal(state):
        return {1: 0, 2: 0}
    gain = (2 if b[3] - 1 == b[0] else -1) * b[2] - (b[1] == 2)
    return {1: gain, 2: -gain}
def observation(state, player):
    b = list(state["board"])
    if not (player == 1 and b[1] == 2):
        b[0] = -1
    return b
def infer_states(obs, player):
    mover = 1 + sum(1 for x in obs[1:] if x) % 2
    cards = range(3) if obs[0] == -1 else [obs[0]]
    return [{"board": [c] + list(obs[1:]), "current_player": mover} for c in cards]
