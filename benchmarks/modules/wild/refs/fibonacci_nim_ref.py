import gymnasium as gym
import numpy as np


class CustomEnv(gym.Env):
    def __init__(self):
        self.action_space = gym.spaces.Discrete(19)
        self.observation_space = gym.spaces.Box(0, 40, (2,), np.int32)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.pile, self.quota, self.current_player = 20, 19, 1
        return self.view(), {}

    def view(self):
        return np.array([self.pile, len(self.valid_moves())], np.int32)

    def valid_moves(self):
        return [a for a in range(19) if a < self.quota and a < self.pile]

    def step(self, action):
        if action not in self.valid_moves():
            return self.view(), -10, True, False, {}
        self.pile -= int(action) + 1
        self.quota = 2 * int(action) + 2
        if self.pile:
            self.current_player = 3 - self.current_player
        return self.view(), int(not self.pile), not self.pile, False, {}
