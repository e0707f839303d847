import gymnasium as gym
import numpy as np
from gymnasium import spaces

ROWS, COLS = 5, 6


class CustomEnv(gym.Env):
    """Four in a row with gravity on a 5x6 board."""

    def __init__(self):
        super().__init__()
        self.action_space = spaces.Discrete(COLS)
        self.observation_space = spaces.Box(-1, 1, shape=(ROWS * COLS,), dtype=np.int8)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.board = np.zeros((ROWS, COLS), dtype=np.int8)
        self.current_player = 1
        self.done = False
        return self.board.flatten(), {}

    def valid_moves(self):
        return [c for c in range(COLS) if self.board[0, c] == 0]

    def step(self, action):
        if self.done or action not in self.valid_moves():
            self.done = True
            return self.board.flatten(), -10, True, False, {}
        row = np.where(self.board[:, action] == 0)[0].max()
        self.board[row, action] = self.current_player
        if self._has_won(self.current_player):
            self.done = True
            return self.board.flatten(), 1, True, False, {}
        if not self.valid_moves():
            self.done = True
            return self.board.flatten(), 0, True, False, {}
        self.current_player *= -1
        return self.board.flatten(), 0, False, False, {}

    def _has_won(self, player):
        b = (self.board == player).tolist()
        # Horizontal
        for r in range(ROWS):
            for c in range(COLS - 3):
                if all(b[r][c:c + 4]):
                    return True
        # Vertical
        for r in range(ROWS - 3):
            for c in range(COLS):
                if all(b[r + i][c] for i in range(4)):
                    return True
        # Diagonals
        for r in range(ROWS - 3):
            for c in range(COLS - 3):
                if all(b[r + i][c + i] for i in range(4)):
                    return True
        for r in range(3, ROWS):
            for c in range(COLS - 4):
                if all(b[r - i][c + i] for i in range(4)):
                    return True
        return False

    def render(self):
        marks = {0: ".", 1: "X", -1: "O"}
        return "\n".join(" ".join(marks[v] for v in row) for row in self.board)
