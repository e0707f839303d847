import gymnasium as gym
import numpy as np

MAGIC = ["276", "951", "438", "294", "753", "618", "258", "654"]


class CustomEnv(gym.Env):
    def __init__(self):
        self.action_space = gym.spaces.Discrete(9)
        self.observation_space = gym.spaces.Box(-1, 1, (9,), np.int8)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.taken, self.current_player = {}, 1
        return self.view(), {}

    def view(self):
        return np.array([self.taken.get(n, 0) for n in range(1, 10)], np.int8)

    def valid_moves(self):
        return [n - 1 for n in range(1, 10) if n not in self.taken]

    def step(self, action):
        if action not in self.valid_moves():
            return self.view(), -10, True, False, {}
        me = self.taken[int(action) + 1] = self.current_player
        if any(all(self.taken.get(int(ch)) == me for ch in line) for line in MAGIC):
            return self.view(), 1, True, False, {}
        self.current_player = -me
        return self.view(), 0, len(self.taken) == 9, False, {}
