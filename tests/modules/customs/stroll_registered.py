import gymnasium as gym
import numpy as np
import random
class Walk(gym.Env):
    def __init__(self, goal=4):
        self.goal = goal
        self.action_space = gym.spaces.Discrete(2)
        self.observation_space = gym.spaces.MultiDiscrete([12, 6])
    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.x = self.t = 0
        return np.array([self.x, self.t]), {}
    def step(self, a):
        self.t += 1
        self.x += 1 if a == 0 else int(self.np_random.choice([0, 2]))
        return np.array([self.x, self.t]), float(self.x == self.goal), self.x >= self.goal, self.t >= 5, {}
gym.register("Walk-v0", entry_point=lambda **kw: Walk(goal=5))
