import numpy as np
class Grid:
    def reset(self):
        self.board, self.current_player = np.zeros((2, 2), int), 1
        return self.board.copy()

    def legal_actions(self):
        return np.argwhere(self.board == 0).tolist()

    def step(self, action):
        self.board[action] = self.current_player
        won = bool((self.board == self.current_player).all(axis=1).any())
        self.current_player = 3 - self.current_player
        return self.board.copy(), int(won), won or bool(self.board.all())
