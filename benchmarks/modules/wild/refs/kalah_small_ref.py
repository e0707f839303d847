import gymnasium as gym
import numpy as np


class CustomEnv(gym.Env):
    def __init__(self):
        self.action_space = gym.spaces.Discrete(4)
        self.observation_space = gym.spaces.Box(0, 24, (10,), np.int64)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.sides = [[3, 3, 3, 3, 0], [3, 3, 3, 3, 0]]
        self.current_player = 0
        return self.view(), {}

    def view(self):
        return np.array(self.sides[0] + self.sides[1])

    def valid_moves(self):
        return [i for i, n in enumerate(self.sides[self.current_player][:4]) if n]

    def step(self, action):
        if action not in self.valid_moves():
            return self.view(), -10, True, False, {}
        p = self.current_player
        ring = self.sides[p] + self.sides[1 - p][:4]
        hand, ring[action] = ring[action], 0
        for k in range(1, hand + 1):
            ring[(action + k) % 9] += 1
        last = (action + hand) % 9
        if last < 4 and ring[last] == 1 and ring[8 - last]:
            ring[4] += 1 + ring[8 - last]
            ring[last] = ring[8 - last] = 0
        self.sides[p], self.sides[1 - p][:4] = ring[:5], ring[5:]
        if not all(any(s[:4]) for s in self.sides):
            self.sides = [[0, 0, 0, 0, sum(s)] for s in self.sides]
            mine = self.sides[p][4]
            return self.view(), (mine > 12) - (mine < 12), True, False, {}
        self.current_player = p if last == 4 else 1 - p
        return self.view(), 0, False, False, {}
