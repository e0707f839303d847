"""Tic-tac-toe as a class with a board of floats. An action is a pair of NumPy ints."""
import copy

import numpy as np


class Game:
    def __init__(self, size=3):
        self.size = size
        self.board = np.zeros((size, size))
        self.marks = {0: 1.0, 1: -1.0}
        self.player = 0

    def copy(self):
        other = copy.copy(self)
        other.board = self.board.copy()
        return other

    def play(self, cell):
        self.board[cell] = self.marks[self.player]
        self.last = cell
        sums = np.concatenate([self.board.sum(axis=0), self.board.sum(axis=1), [np.trace(self.board), np.trace(self.board[::-1])]])
        if np.abs(sums).max() == self.size:
            self.winner = self.player
        self.player = 1 - self.player

    @property
    def over(self):
        return hasattr(self, "winner") or not (self.board == 0).any()


def get_initial_state():
    return {"game": Game()}


def get_current_player(state):
    return -4 if state["game"].over else state["game"].player


def get_legal_actions(state):
    return [] if state["game"].over else [tuple(cell) for cell in np.argwhere(state["game"].board == 0)]


def apply_action(state, action):
    game = state["game"].copy()
    game.play(action)
    return {"game": game}


def get_rewards(state):
    winner = getattr(state["game"], "winner", None)
    return [0.0, 0.0] if winner is None else [1.0 - 2 * winner, 2.0 * winner - 1]


def get_observations(state):
    return [state["game"].board.tolist()] * 2


def get_player_name(player):
    return {-1: "chance", -4: "terminal"}.get(player, f"Player {player}")
