import gymnasium as gym
import numpy as np
class Nim(gym.Env):
    action_space = gym.spaces.Discrete(4)
    def reset(self, seed=None, options=None):
        self.stones, self.current_player = 6, 0
        return self.stones, {}

    def valid_moves(self):
        return [t for t in (1, 2, 3) if t <= self.stones]

    def step(self, take):
        if not 1 <= take <= min(3, self.stones):
            raise ValueError("illegal")
        self.stones -= take
        self.current_player = 1 - self.current_player
        return self.stones, int(self.stones == 0), self.stones == 0, False, {"action_mask": np.array([0 < t < self.stones for t in range(4)], np.int8)}
