import numpy as np
import gymnasium as gym
from gymnasium import spaces

ROWS = 5
COLS = 5


class CustomEnv(gym.Env):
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
        row = np.max(np.where(self.board[:, action] == 0))
        self.board[row, action] = self.current_player
        if self.check_win(self.current_player):
            self.done = True
            return self.board.flatten(), 1, True, False, {}
        if not self.valid_moves():
            self.done = True
            return self.board.flatten(), 0, True, False, {}
        self.current_player *= -1
        return self.board.flatten(), 0, False, False, {}

    def check_win(self, p):
        b = self.board == p
        # horizontal
        for r in range(ROWS):
            for c in range(COLS - 3):
                if b[r, c:c + 4].all():
                    return True
        # vertical
        for r in range(ROWS - 3):
            for c in range(COLS):
                if b[r:r + 4, c].all():
                    return True
        # diagonals
        for r in range(ROWS - 3):
            for c in range(COLS - 3):
                if all(b[r + i, c + i] for i in range(4)):
                    return True
        for r in range(4, ROWS):
            for c in range(COLS - 3):
                if all(b[r - i, c + i] for i in range(4)):
                    return True
        return False

    def render(self):
        return "\n".join(" ".join(".XO"[v] for v in row) for row in self.board)
