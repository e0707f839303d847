"""Tic-tac-toe in which nobody can see the centre cell."""

HIDDEN_CELL = 4
TRIPLES = [frozenset(map(int, t)) for t in "012 345 678 036 147 258 048 246".split()]


def _cells_of(board, mark):
    return {i for i, v in enumerate(board) if v == mark}


def _has_won(board, player):
    held = _cells_of(board, player)
    return any(triple <= held for triple in TRIPLES)


def initial_state():
    return {"board": [0] * 9, "current_player": 1}


def initial_states():
    return [initial_state()]


def is_terminal(state):
    board = state["board"]
    return _has_won(board, 1) or _has_won(board, 2) or not _cells_of(board, 0)


def legal_actions(state):
    return [] if is_terminal(state) else sorted(_cells_of(state["board"], 0))


def apply_action(state, action):
    board = [*state["board"]]
    board[action] = state["current_player"]
    return {"board": board, "current_player": 3 - state["current_player"]}


def returns(state):
    for player, opponent in ((1, 2), (2, 1)):
        if _has_won(state["board"], player):
            return {player: 1, opponent: -1}
    return {1: 0, 2: 0}


def observation(state, player):
    obs = [*state["board"]]
    obs[HIDDEN_CELL] = -1
    return obs


def infer_states(obs, player):
    states = []
    for value in (0, 1, 2):
        board = [*obs[:HIDDEN_CELL], value, *obs[HIDDEN_CELL + 1:]]
        lead = board.count(1) - board.count(2)
        if lead in (0, 1):
            states.append({"board": board, "current_player": 1 + lead})
    return states
