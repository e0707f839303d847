import numpy as np
import gymnasium as gym
from gymnasium import spaces


class CustomEnv(gym.Env):
    # Two tokens each race to square 12 with a four-sided die, rolled before you choose.
    def __init__(self):
        super().__init__()
        self.goal = 12
        self.action_space = spaces.Discrete(2)
        self.observation_space = spaces.Box(0, 12, shape=(5,), dtype=np.int32)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        if seed is not None:
            np.random.seed(seed)
        self.tokens = np.zeros((2, 2), dtype=np.int32)
        self.current_player = 0
        self.done = False
        self.die = np.random.randint(1, 5)
        return self._get_obs(), {}

    def _get_obs(self):
        return np.append(self.tokens.ravel(), self.die).astype(np.int32)

    def valid_moves(self):
        return [t for t in range(2) if self.tokens[self.current_player, t] < self.goal]

    def step(self, action):
        if self.done or action not in self.valid_moves():
            self.done = True
            return self._get_obs(), -10, True, False, {}

        p = self.current_player
        dest = min(self.tokens[p, action] + self.die, self.goal)
        self.tokens[p, action] = dest

        for t in range(2):
            if self.tokens[1 - p, t] == dest and dest != self.goal:
                self.tokens[1 - p, t] = 0

        if (self.tokens[p] == self.goal).all():
            self.done = True
            return self._get_obs(), 1, True, False, {}

        self.current_player = 1 - p
        self.die = np.random.randint(1, 5)
        return self._get_obs(), 0, False, False, {}

    def render(self):
        return f"A: {self.tokens[0]}  B: {self.tokens[1]}  die: {self.die}"
