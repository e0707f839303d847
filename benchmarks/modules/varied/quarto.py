"""Quarto, with the advanced square rule.

Pieces are 1-16; the four bits of (piece - 1) are its attributes. board[0:16] is
the 4x4 grid (0 = empty) and board[16] the piece waiting to be placed (0 = none).
Action 16 + (piece - 1) hands an unused piece to the opponent, who places it with
action 0-15 and then hands one back. Player 1 starts by handing over a piece.
Whoever completes a row, column, long diagonal or 2x2 square of four pieces that
all have, or all lack, some attribute wins 1 from the other, or 2 if that move
completes two or more such groups. A full grid without one is a draw.
"""
from dataclasses import dataclass

import numpy as np

BITS = np.array([1, 2, 4, 8])


@dataclass
class Layout:
    grid: np.ndarray
    waiting: int

    @classmethod
    def load(cls, board):
        return cls(np.array(board[:16]).reshape(4, 4), board[16])

    def dump(self):
        return [int(x) for x in self.grid.flat] + [int(self.waiting)]

    def groups(self):
        yield from self.grid
        yield from self.grid.T
        yield self.grid.diagonal()
        yield self.grid[:, ::-1].diagonal()
        for r in range(3):
            for c in range(3):
                yield self.grid[r:r + 2, c:c + 2].ravel()

    def quartos(self):
        return sum(1 for group in self.groups() if shares_attribute(group))


def shares_attribute(pieces):
    if not pieces.all():
        return False
    has = ((pieces[:, None] - 1) & BITS) > 0
    return bool(has.all(axis=0).any() or (~has).all(axis=0).any())


def initial_state():
    return {"board": [0] * 17, "current_player": 1}


def legal_actions(state):
    if is_terminal(state):
        return []
    layout = Layout.load(state["board"])
    if layout.waiting:
        return np.flatnonzero(layout.grid == 0).tolist()
    unused = np.setdiff1d(np.arange(1, 17), layout.grid)
    return [15 + int(piece) for piece in unused]


def apply_action(state, action):
    layout = Layout.load(state["board"])
    player = state["current_player"]
    if action >= 16:
        layout.waiting = action - 15
        player = 3 - player
    else:
        layout.grid[action // 4, action % 4] = layout.waiting
        layout.waiting = 0
    return {"board": layout.dump(), "current_player": player}


def is_terminal(state):
    layout = Layout.load(state["board"])
    return bool(layout.grid.all()) or layout.quartos() > 0


def returns(state):
    count = Layout.load(state["board"]).quartos()
    if count == 0:
        return {1: 0.0, 2: 0.0}
    stake = 2.0 if count >= 2 else 1.0
    winner = state["current_player"]
    return {winner: stake, 3 - winner: -stake}
