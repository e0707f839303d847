import numpy as np
class Grid:
    def reset(self):
        self.board, self.current_player = np.zeros((2, 2), int), 1
        return self.board.copy()

    def legal_actions(self):
        return [[r, c] for r in range(2) for c in range(2) if self.board[r, c] == 0]

    def step(self, action):
        if action not in self.legal_actions():
            raise ValueError("illegal move")
        r, c = action
        self.board[r, c] = self.current_player
        won = bool((self.board == self.current_player).all(axis=1).any())
        self.current_player = 3 - self.current_player
        return self.board.copy(), int(won), won or bool(self.board.all())
