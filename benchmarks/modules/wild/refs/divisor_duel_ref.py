import gymnasium as gym
import numpy as np


class CustomEnv(gym.Env):
    def __init__(self):
        self.action_space = gym.spaces.Discrete(18)
        self.observation_space = gym.spaces.Box(1, 36, (1,), np.int32)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.n, self.current_player = 36, 1
        return np.array([self.n], np.int32), {}

    def valid_moves(self):
        return [a for a in range(18) if a + 1 < self.n and self.n % (a + 1) == 0]

    def step(self, action):
        if action not in self.valid_moves():
            return np.array([self.n], np.int32), -10, True, False, {}
        self.n = self.n - 1 - int(action)
        stuck = not self.valid_moves()
        if not stuck:
            self.current_player = 3 - self.current_player
        return np.array([self.n], np.int32), int(stuck), stuck, False, {}
