import random
import numpy as np
import gymnasium as gym
class Env(gym.Env):
    action_space = gym.spaces.Discrete(2)
    observation_space = gym.spaces.MultiDiscrete([4, 9])
    def __init__(self):
        self.t = 0
    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.red_die, self.blue_die = random.Random(seed), random.Random(seed)
        self.t, self.score = 0, 0
        return (0, 0), {}
    def roll(self):
        return random.randint(1, 3)
    def step(self, action):
        self.t += 1
        if action == 1:
            a, b = self.red_die.randint(1, 3), self.blue_die.randint(1, 3)
            self.score += (a >= 2) + (b >= 2)
        else:
            self.score += 1
        done = self.t == 3
        return (self.t, int(self.score)), float(self.score >= 4) if done else 0.0, done, False, {}
