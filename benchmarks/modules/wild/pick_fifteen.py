from itertools import combinations

import gymnasium as gym
import numpy as np
from gymnasium import spaces


class CustomEnv(gym.Env):
    metadata = {"render_modes": ["ansi"]}

    def __init__(self):
        super().__init__()
        self.action_space = spaces.Discrete(9)  # numbers 1..9
        self.observation_space = spaces.Box(low=-1, high=1, shape=(9,), dtype=np.int8)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.owner = np.zeros(9, dtype=np.int8)
        self.hands = {1: [], -1: []}
        self.current_player = 1
        self.done = False
        return self.owner.copy(), {}

    def step(self, action):
        if self.done:
            return self.owner.copy(), -10, True, False, {}
        if action < 0 or action > 8 or self.owner[action] != 0:
            self.done = True
            return self.owner.copy(), -10, True, False, {}

        self.owner[action] = self.current_player
        hand = self.hands[self.current_player]
        hand.append(int(action) + 1)

        reward = 0
        if any(sum(c) == 15 for c in combinations(hand, 3)):
            reward = 1
            self.done = True
        elif np.all(self.owner != 0):
            self.done = True
        else:
            self.current_player = -self.current_player
        return self.owner.copy(), reward, self.done, False, {}

    def valid_moves(self):
        return np.flatnonzero(self.owner == 0).tolist()

    def render(self):
        return "P1: %s\nP2: %s" % (sorted(self.hands[1]), sorted(self.hands[-1]))
