import random
import gymnasium as gym
from gymnasium import spaces
from gymnasium.utils import EzPickle
class Forage(gym.Env, EzPickle):
    def __init__(self, size=30):
        EzPickle.__init__(self, size)
        self.size = size
        self.action_space = spaces.Discrete(3)
    def reset(self, seed=None, options=None):
        self.place = 0
        self.berries = [1] * self.size
        return self.place, {}
    def step(self, action):
        reward = 0
        if action == 2:
            reward, self.berries[self.place] = self.berries[self.place], 0
            self.berries[self.place - 1] += random.randint(0, 1)
        else:
            self.place = (self.place + 2 * action - 1) % self.size
        return self.place, reward, False, False, {}
