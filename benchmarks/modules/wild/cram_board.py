import numpy as np
import gymnasium as gym
from gymnasium import spaces


class CustomEnv(gym.Env):
    """Cram on 4x4. Actions 0-11 are horizontal dominoes, 12-23 vertical. Last to place wins."""

    def __init__(self):
        super(CustomEnv, self).__init__()
        self.action_space = spaces.Discrete(24)
        self.observation_space = spaces.Box(0, 1, shape=(4, 4), dtype=np.int8)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.grid = np.zeros((4, 4), dtype=np.int8)
        self.current_player = 1
        self.done = False
        return self.grid.copy(), {}

    def _cells(self, action):
        if action < 12:
            r, c = divmod(action, 3)
            return (r, c), (r, c + 1)
        r, c = divmod(action - 12, 4)
        return (r, c), (r + 1, c)

    def valid_moves(self):
        moves = []
        for a in range(self.action_space.n):
            first, second = self._cells(a)
            if self.grid[first] == 0 and self.grid[second] == 0:
                moves.append(a)
        return moves

    def step(self, action):
        if self.done or action not in self.valid_moves():
            self.done = True
            return self.grid.copy(), -10, True, False, {}
        for cell in self._cells(action):
            self.grid[cell] = 1
        if len(self.valid_moves()) == 0:
            self.done = True
            return self.grid.copy(), 1, True, False, {}
        self.current_player *= -1
        return self.grid.copy(), 0, False, False, {}
