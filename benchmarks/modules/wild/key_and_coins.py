import gymnasium as gym
from gymnasium import spaces
import numpy as np


class KeyMazeEnv(gym.Env):
    """4x4 maze: fetch the key, then walk to the exit. Coins are worth 3 each."""

    MOVES = {0: (-1, 0), 1: (0, 1), 2: (1, 0), 3: (0, -1)}

    def __init__(self):
        super().__init__()
        self.walls = {(1, 1), (2, 1)}
        self.key_pos = (3, 0)
        self.exit_pos = (0, 3)
        self.start_coins = {(2, 2), (0, 2)}
        self.max_steps = 40
        self.action_space = spaces.Discrete(4)
        self.observation_space = spaces.MultiDiscrete([4, 4, 2])

    def _obs(self):
        return np.array([*self.pos, int(self.has_key)])

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.pos = (0, 0)
        self.has_key = False
        self.coins = self.start_coins
        self.steps = 0
        return self._obs(), {}

    def step(self, action):
        dr, dc = self.MOVES[int(action)]
        nxt = (self.pos[0] + dr, self.pos[1] + dc)
        if 0 <= nxt[0] < 4 and 0 <= nxt[1] < 4 and nxt not in self.walls:
            self.pos = nxt
        self.steps += 1

        reward = -1
        if self.pos in self.coins:
            self.coins.remove(self.pos)
            reward += 3
        if self.pos == self.key_pos:
            self.has_key = True
        escaped = self.has_key and self.pos == self.exit_pos
        if escaped:
            reward += 20
        return self._obs(), reward, escaped or self.steps >= self.max_steps, False, {}
