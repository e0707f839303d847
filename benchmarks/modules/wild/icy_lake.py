import gymnasium as gym
import numpy as np
from gymnasium import spaces

LEFT, DOWN, RIGHT, UP = 0, 1, 2, 3


class FrozenLakeEnv(gym.Env):
    metadata = {"render_modes": ["ansi"]}

    def __init__(self, render_mode=None):
        self.desc = np.array([list(r) for r in ["SFFF", "FHFH", "FFFH", "HFFG"]])
        self.nrow, self.ncol = self.desc.shape
        self.action_space = spaces.Discrete(4)
        self.observation_space = spaces.Discrete(self.nrow * self.ncol)
        self.render_mode = render_mode
        self.row = self.col = 0

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.row, self.col = 0, 0
        return 0, {}

    def step(self, action):
        # the ice is slippery: intended or either perpendicular direction, 1/3 each
        direction = (action + self.np_random.choice([-1, 0, 1])) % 4
        if direction == LEFT:
            self.col = max(self.col - 1, 0)
        elif direction == DOWN:
            self.row = min(self.row + 1, self.nrow - 1)
        elif direction == RIGHT:
            self.col = min(self.col + 1, self.ncol - 1)
        elif direction == UP:
            self.row = max(self.row - 1, 0)

        tile = self.desc[self.row, self.col]
        terminated = tile in ("H", "G")
        reward = 1.0 if tile == "G" else 0.0
        return self.row * self.ncol + self.col, reward, terminated, False, {}

    def render(self):
        out = self.desc.copy()
        out[self.row, self.col] = "*"
        return "\n".join("".join(r) for r in out)
