"""Breakthrough on 6x6. Player 1 starts at the top and moves down."""
from collections import namedtuple

W = H = 6


class Move(namedtuple("Move", "src dst")):
    __slots__ = ()

    def encode(self):
        return self.src * W * H + self.dst

    @classmethod
    def decode(cls, action):
        return cls(*divmod(action, W * H))


def _moves(board, player):
    step = 1 if player == 1 else -1
    for src, piece in enumerate(board):
        if piece != player:
            continue
        row, col = src // W + step, src % W
        for dc in (-1, 0, 1):
            if not (0 <= row < H and 0 <= col + dc < W):
                continue
            dst = row * W + col + dc
            if board[dst] == 0 or (dc != 0 and board[dst] != player):
                yield Move(src, dst)


def _winner(state):
    board = state["board"]
    if 1 in board[-W:]:
        return 1
    if 2 in board[:W]:
        return 2
    if not any(True for _ in _moves(board, state["current_player"])):
        return 3 - state["current_player"]
    return None


def initial_state():
    return {"board": [1] * (2 * W) + [0] * (W * (H - 4)) + [2] * (2 * W), "current_player": 1}


def legal_actions(state):
    if is_terminal(state):
        return []
    return [m.encode() for m in _moves(state["board"], state["current_player"])]


def apply_action(state, action):
    move = Move.decode(action)
    board = list(state["board"])
    board[move.dst] = board[move.src]
    board[move.src] = 0
    return {**state, "board": board, "current_player": 3 - state["current_player"]}


def is_terminal(state):
    return _winner(state) is not None


def returns(state):
    return {1: {1: 1, 2: -1}, 2: {1: -1, 2: 1}, None: {1: 0, 2: 0}}[_winner(state)]
