import random
import gymnasium as gym
import numpy as np


class Shop(gym.Env):
    def __init__(self):
        self.action_space = gym.spaces.Discrete(4)
        self.observation_space = gym.spaces.MultiDiscrete([7, 8])

    def reset(self, seed=None, options=None):
        if seed is not None:
            random.seed(seed)
        self.shelf, self.t = 2, 0
        return np.array([2, 0]), {}

    def step(self, action):
        morning = min(6, self.shelf + int(action))
        bill = 2 * (morning - self.shelf) + (morning > self.shelf)
        self.shelf = max(0, morning - random.randint(0, 4))
        self.t += 1
        profit = 5 * (morning - self.shelf) - self.shelf - bill
        return np.array([self.shelf, self.t]), float(profit), self.t == 7, False, {}
