import gymnasium as gym
import numpy as np
class Dice(gym.Env):
    action_space = gym.spaces.Discrete(2)
    def reset(self, seed=None, options=None):
        self._seed = seed
        self.total, self.rolls = 0, 0
        return (0, 0), {}

    def step(self, action):
        if action == 0:
            return (self.total, self.rolls), self.total, True, False, {}
        die = int(np.random.default_rng(self._seed).integers(1, 5))
        self.total, self.rolls = self.total + die, self.rolls + 1
        if self.total > 6:
            return (self.total, self.rolls), 0, True, False, {}
        return (self.total, self.rolls), self.total * (self.rolls == 3), self.rolls == 3, False, {}
