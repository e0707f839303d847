"""Goofspiel with four cards and a face-down, shuffled prize deck.

board[0:4] prizes in order, board[4:8] bids of player 1, board[8:12] bids of
player 2 (0 = not yet made). Player 1's bid is secret until player 2 has bid.
"""
from itertools import permutations, product

N = 4
CARDS = tuple(range(1, N + 1))


def _split(board):
    return board[:N], board[N:2 * N], board[2 * N:]


def _round(board):
    return sum(1 for bid in board[2 * N:] if bid)


def initial_states():
    return [{"board": list(order) + [0] * (2 * N), "current_player": 1} for order in permutations(CARDS)]


def initial_state():
    return {"board": list(CARDS) + [0] * (2 * N), "current_player": 1}


def legal_actions(state):
    used = _split(state["board"])[state["current_player"]]
    return [card for card in CARDS if card not in used]


def apply_action(state, action):
    board, player = list(state["board"]), state["current_player"]
    board[N * player + _round(board)] = action
    return {"board": board, "current_player": 3 - player}


def is_terminal(state):
    return _round(state["board"]) == N


def returns(state):
    if not is_terminal(state):
        return {1: 0.0, 2: 0.0}
    lead = sum(prize if a > b else -prize for prize, a, b in zip(*_split(state["board"])) if a != b)
    value = float(max(-1, min(1, lead)))
    return {1: value, 2: -value}


def observation(state, player):
    obs = list(state["board"])
    rnd = _round(obs)
    for later in range(rnd + 1, N):
        obs[later] = -1
    if player == 2 and rnd < N and obs[N + rnd]:
        obs[N + rnd] = -1
    return obs


def _completions(row):
    spare = [card for card in CARDS if card not in row]
    for fill in permutations(spare, row.count(-1)):
        it = iter(fill)
        yield [next(it) if v == -1 else v for v in row]


def infer_states(obs, player):
    prizes, first, second = _split(list(obs))
    mover = 1 if first.count(0) == second.count(0) else 2
    return [
        {"board": p + f + second, "current_player": mover}
        for p, f in product(_completions(prizes), _completions(first))
    ]
