import gymnasium as gym
import numpy as np
import random, functools
class Dice(gym.Env):
    def __init__(self):
        self.action_space = gym.spaces.Discrete(2)
        self.observation_space = gym.spaces.MultiDiscrete([12, 5])
    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.total, self.t = 0, 0
        return (0, 0), {}
    def step(self, action):
        self.t += 1
        if action == 0:
            return (self.total, self.t), float(self.total), True, False, {}
        self.total += int(self.np_random.integers(1, 4))
        if self.total > 6:
            return (self.total, self.t), 0.0, True, False, {}
        if self.t == 4:
            return (self.total, self.t), float(self.total), True, False, {}
        return (self.total, self.t), 0.0, False, False, {}
