from __future__ import print_function
import sys
sys.path.append('..')
from Game import Game
from .OthelloLogic import Board
import numpy as np


class OthelloGame(Game):
    def __init__(self, n):
        self.n = n

    def _board(self, board):
        b = Board(self.n)
        b.pieces = np.copy(board)
        return b

    def getInitBoard(self):
        return np.array(Board(self.n).pieces)

    def getActionSize(self):
        return self.n * self.n + 1

    def getNextState(self, board, player, action):
        if action == self.n * self.n:
            return (board, -player)
        b = self._board(board)
        b.execute_move(divmod(action, self.n), player)
        return (b.pieces, -player)

    def getValidMoves(self, board, player):
        valids = [0] * self.getActionSize()
        moves = self._board(board).get_legal_moves(player)
        for x, y in moves:
            valids[self.n * x + y] = 1
        if not moves:
            valids[-1] = 1
        return np.array(valids)

    def getGameEnded(self, board, player):
        b = self._board(board)
        if b.get_legal_moves(player) or b.get_legal_moves(-player):
            return 0
        lead = player * board.sum()
        return 1 if lead > 0 else -1 if lead < 0 else 1e-4

    def getCanonicalForm(self, board, player):
        return player * board
