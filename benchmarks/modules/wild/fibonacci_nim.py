import gymnasium as gym
from gymnasium import spaces
import numpy as np


class CustomEnv(gym.Env):
    def __init__(self, coins=20):
        super().__init__()
        self.initial_coins = coins
        self.action_space = spaces.Discrete(coins - 1)
        self.observation_space = spaces.Box(0, 2 * coins, (2,), dtype=np.int32)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.coins = self.initial_coins
        self.last_take = None
        self.current_player = 1
        self.game_over = False
        return self._observe(), {}

    def _limit(self):
        # first move: anything but the whole pile
        if self.last_take is None:
            return self.coins - 1
        return min(self.coins, 2 * self.last_take)

    def _observe(self):
        return np.array([self.coins, self._limit()], dtype=np.int32)

    def valid_moves(self):
        return list(range(self._limit()))

    def step(self, action):
        take = int(action) + 1
        if self.game_over or not (1 <= take <= self._limit()):
            self.game_over = True
            return self._observe(), -10.0, True, False, {}
        self.coins -= take
        self.last_take = take
        if self.coins == 0:
            self.game_over = True
            return self._observe(), 1.0, True, False, {"winner": self.current_player}
        self.current_player = self.current_player % 2 + 1
        return self._observe(), 0.0, False, False, {}

    def render(self):
        print("o" * self.coins, "(take up to %d)" % self._limit())
