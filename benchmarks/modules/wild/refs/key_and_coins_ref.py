import gymnasium as gym
import numpy as np

PLAN = ["..cE", ".#..", ".#c.", "K..."]


class Maze(gym.Env):
    def __init__(self):
        self.action_space = gym.spaces.Discrete(4)
        self.observation_space = gym.spaces.MultiDiscrete([4, 4, 2])

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.floor = [list(r) for r in PLAN]
        self.y = self.x = self.key = self.clock = 0
        return np.array([0, 0, 0]), {}

    def step(self, action):
        y = min(3, max(0, self.y + (-1, 0, 1, 0)[action]))
        x = min(3, max(0, self.x + (0, 1, 0, -1)[action]))
        if self.floor[y][x] != "#":
            self.y, self.x = y, x
        here = self.floor[self.y][self.x]
        if here in "cK":
            self.floor[self.y][self.x] = "."
        self.key |= here == "K"
        self.clock += 1
        out = here == "E" and self.key == 1
        pay = 19 if out else 2 if here == "c" else -1
        return np.array([self.y, self.x, self.key]), pay, out or self.clock == 40, False, {}
