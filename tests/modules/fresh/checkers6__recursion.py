"""Draughts on 6x6 with compulsory captures.

Men are 1 and 2, kings 3 and 4; board[36] counts plies (drawn at 80).
An action is the whole path of a move, written in base 37 with digits square + 1.
"""

N = 6
PLY_LIMIT = 80


def _side(piece):
    return 0 if piece == 0 else 2 - piece % 2


def _directions(piece):
    rows = (1, -1) if piece > 2 else (1,) if piece == 1 else (-1,)
    return [(dr, dc) for dr in rows for dc in (-1, 1)]


def _shift(sq, dr, dc):
    r, c = sq // N + dr, sq % N + dc
    return r * N + c if 0 <= r < N and 0 <= c < N else None


def _jumps(board, piece, path, taken=frozenset()):
    extended = False
    for dr, dc in _directions(piece):
        land = _shift(path[-1], 2 * dr, 2 * dc)
        if land is None or (board[land] and land != path[0]):
            continue
        over = (path[-1] + land) // 2
        if over not in taken and _side(board[over]) == 3 - _side(piece):
            extended = True
            yield from _jumps(board, piece, path + [land], taken | {over})
    if not extended and taken:
        yield path


def _paths(board, player):
    mine = [sq for sq in range(N * N) if _side(board[sq]) == player]
    captures = [path for sq in mine for path in _jumps(board, board[sq], [sq])]
    if captures:
        return captures
    return [
        [sq, to]
        for sq in mine
        for d in _directions(board[sq])
        if (to := _shift(sq, *d)) is not None and board[to] == 0
    ]


def _encode(path):
    return sum((sq + 1) * 37 ** i for i, sq in enumerate(path))


def _decode(action):
    return [action % 37 - 1] + _decode(action // 37) if action else []


def initial_state():
    board = [0] * (N * N + 1)
    for sq in range(N * N):
        r, c = divmod(sq, N)
        if (r + c) % 2 and r not in (2, 3):
            board[sq] = 1 if r < 2 else 2
    return {"board": board, "current_player": 1}


def legal_actions(state):
    if state["board"][-1] >= PLY_LIMIT:
        return []
    return list(map(_encode, _paths(state["board"], state["current_player"])))


def apply_action(state, action):
    board = list(state["board"])
    path = _decode(action)
    piece, board[path[0]] = board[path[0]], 0
    for a, b in zip(path, path[1:]):
        if abs(a // N - b // N) == 2:
            board[(a + b) // 2] = 0
    if (piece, path[-1] // N) in ((1, N - 1), (2, 0)):
        piece += 2
    board[path[-1]] = piece
    board[-1] += 1
    return {"board": board, "current_player": 3 - state["current_player"]}


def is_terminal(state):
    return not legal_actions(state)


def returns(state):
    player = state["current_player"]
    if _paths(state["board"], player):
        return {1: 0, 2: 0}
    return {player: -1, 3 - player: 1}
