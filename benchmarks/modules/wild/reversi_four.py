import numpy as np

DIRS = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]


class Reversi:
    """4x4 Reversi. step returns (board, [reward_0, reward_1], done, info)."""

    def __init__(self):
        self.reset()

    def reset(self):
        self.board = np.full((4, 4), -1)
        self.board[1, 2] = self.board[2, 1] = 0
        self.board[1, 1] = self.board[2, 2] = 1
        self.current_player = 0
        self.done = False
        return self.board.copy()

    def _flips(self, action, player):
        r0, c0 = divmod(action, 4)
        if self.board[r0, c0] != -1:
            return []
        flips = []
        for dr, dc in DIRS:
            r, c, line = r0 + dr, c0 + dc, []
            while 0 <= r < 4 and 0 <= c < 4 and self.board[r, c] == 1 - player:
                line.append((r, c))
                r, c = r + dr, c + dc
            if 0 <= r < 4 and 0 <= c < 4 and self.board[r, c] == player:
                flips += line
        return flips

    def legal_actions(self):
        return [a for a in range(16) if self._flips(a, self.current_player)]

    def step(self, action):
        flips = self._flips(action, self.current_player)
        if not flips:
            raise ValueError(f"illegal move {action}")
        for cell in flips + [divmod(action, 4)]:
            self.board[cell] = self.current_player
        self.current_player = 1 - self.current_player
        rewards = [0, 0]
        if not self.legal_actions():
            self.done = True
            diff = int(np.sign((self.board == 0).sum() - (self.board == 1).sum()))
            rewards = [diff, -diff]
        return self.board.copy(), rewards, self.done, {}
