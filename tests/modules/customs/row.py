import numpy as np


class Row:
    def reset(self):
        self.board, self.current_player = np.zeros(4, dtype=int), 1
        return self.board.copy()

    def legal_actions(self):
        return [i for i in range(4) if self.board[i] == 0]

    def step(self, action):
        if not isinstance(action, int) or self.board[action] != 0:
            return self.board.copy(), -10, True
        self.board[action] = me = self.current_player
        if any(self.board[i] == self.board[i + 1] == me for i in range(3)):
            return self.board.copy(), 1, True
        self.current_player = -me
        return self.board.copy(), 0, bool(self.board.all())
