import random
import gymnasium as gym
import numpy as np


class CustomEnv(gym.Env):
    def __init__(self):
        self.action_space = gym.spaces.Discrete(3)
        self.observation_space = gym.spaces.Box(0, 10, (4,), np.int32)
        self.rng = random.Random()
        self.reset()

    def reset(self, seed=None, options=None):
        if seed is not None:
            self.rng.seed(seed)
        self.wounds, self.drunk, self.current_player = [0, 0], [False, False], 0
        return self.view(), {}

    def view(self):
        return np.array([max(0, 10 - w) for w in self.wounds] + [not d for d in self.drunk], np.int32)

    def valid_moves(self):
        p = self.current_player
        return [0, 1, 2] if self.wounds[p] and not self.drunk[p] else [0, 1]

    def step(self, action):
        if action not in self.valid_moves():
            return self.view(), -10, True, False, {}
        p = self.current_player
        if action == 2:
            self.drunk[p], self.wounds[p] = True, max(0, self.wounds[p] - 4)
        else:
            self.wounds[p ^ 1] += self.rng.choice([0, 0, 0, 4, 4, 4]) if action else 2
        if self.wounds[p ^ 1] >= 10:
            return self.view(), 1, True, False, {}
        self.current_player ^= 1
        return self.view(), 0, False, False, {}
