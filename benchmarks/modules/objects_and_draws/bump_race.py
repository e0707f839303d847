import random

import numpy as np
import gymnasium as gym
from gymnasium import spaces


class CustomEnv(gym.Env):
    """Each player races two tokens to square 10 with a four-sided die.

    The die is rolled at the start of the turn and the action picks the token.
    Landing on opposing tokens sends them to the start, except on square 5
    and at home. Overshooting is allowed.
    """

    HOME = 10
    SAFE = (5, 10)

    def __init__(self):
        super().__init__()
        self.action_space = spaces.Discrete(2)
        self.observation_space = spaces.Box(0, self.HOME, shape=(5,), dtype=np.int64)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        if seed is not None:
            random.seed(seed)
        self.tokens = np.zeros((2, 2), dtype=np.int64)
        self.current_player = 0
        self.die = random.randint(1, 4)
        self.terminated = False
        return self.get_observation(), {}

    def get_observation(self):
        return np.append(self.tokens.ravel(), self.die)

    def valid_moves(self):
        return [i for i in range(2) if self.tokens[self.current_player, i] < self.HOME]

    def step(self, action):
        if self.terminated or action not in self.valid_moves():
            self.terminated = True
            return self.get_observation(), -10, True, False, {}

        me, opp = self.current_player, 1 - self.current_player
        dest = min(self.tokens[me, action] + self.die, self.HOME)
        self.tokens[me, action] = dest
        if dest not in self.SAFE:
            self.tokens[opp][self.tokens[opp] == dest] = 0

        if np.all(self.tokens[me] == self.HOME):
            self.terminated = True
            return self.get_observation(), 1, True, False, {}

        self.current_player = opp
        self.die = random.randint(1, 4)
        return self.get_observation(), 0, False, False, {}

    def render(self):
        print("Tokens:", self.tokens.tolist(), "Die:", self.die)
