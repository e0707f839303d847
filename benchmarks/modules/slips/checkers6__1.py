"""Checkers on a 6x6 board with forced captures and multiple jumps.

Cells 0-35: 0 empty, 1 and 2 men, 3 and 4 kings. Cell 36: the square of a piece
that must go on jumping, or -1. Cell 37: plies since a capture or a man's move.
"""

N = 6
CHAIN = 36
QUIET = 37
QUIET_LIMIT = 20


def owner(piece):
    if piece == 0:
        return 0
    return 1 if piece in (1, 3) else 2


def directions(piece):
    if piece == 1:
        return [(-1, -1), (-1, 1)]
    if piece == 2:
        return [(1, -1), (1, 1)]
    return [(-1, -1), (-1, 1), (1, -1), (1, 1)]


def initial_state():
    board = [0] * (N * N)
    for r in range(N):
        for c in range(N):
            if (r + c) % 2 == 1:
                if r < 2:
                    board[r * N + c] = 2
                elif r > 3:
                    board[r * N + c] = 1
    return {"board": board + [-1, 0], "current_player": 1}


def piece_moves(board, sq):
    steps, jumps = [], []
    r, c = divmod(sq, N)
    for dr, dc in directions(board[sq]):
        if not (0 <= r + dr < N and 0 <= c + dc < N):
            continue
        near = (r + dr) * N + c + dc
        if board[near] == 0:
            steps.append(sq * 36 + near)
        elif owner(board[near]) != owner(board[sq]):
            if 0 <= r + 2 * dr < N and 0 <= c + 2 * dc < N:
                far = (r + 2 * dr) * N + c + 2 * dc
                if board[far] == 0:
                    jumps.append(sq * 36 + far)
    return steps, jumps


def legal_actions(state):
    board = state["board"]
    if board[QUIET] >= QUIET_LIMIT:
        return []
    if board[CHAIN] >= 0:
        return piece_moves(board, board[CHAIN])[1]
    all_steps, all_jumps = [], []
    for sq in range(N * N):
        if owner(board[sq]) == state["current_player"]:
            steps, jumps = piece_moves(board, sq)
            all_steps += steps
            all_jumps += jumps
    return all_jumps if all_jumps else all_steps


def apply_action(state, action):
    board = list(state["board"])
    player = state["current_player"]
    src, dst = divmod(action, 36)
    piece = board[src]
    jumped = abs(src // N - dst // N) == 2
    crowned = piece <= 2 and dst // N == (0 if player == 1 else N - 1)
    board[src] = 0
    board[dst] = piece + 2 if crowned else piece
    if jumped:
        board[(src + dst) // 2] = 0
    board[QUIET] = 0 if jumped or piece <= 2 else board[QUIET] + 1
    if jumped and piece_moves(board, dst)[1]:
        board[CHAIN] = dst
        return {"board": board, "current_player": player}
    board[CHAIN] = -1
    return {"board": board, "current_player": 3 - player}


def is_terminal(state):
    return not legal_actions(state)


def returns(state):
    if not is_terminal(state) or state["board"][QUIET] >= QUIET_LIMIT:
        return {1: 0.0, 2: 0.0}
    loser = state["current_player"]
    return {loser: -1.0, 3 - loser: 1.0}
