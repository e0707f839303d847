import numpy as np
import gymnasium as gym
from gymnasium import spaces


class CustomEnv(gym.Env):
    """Subtract a proper divisor from the shared number. Whoever makes it 1 wins."""

    def __init__(self):
        super(CustomEnv, self).__init__()
        self.start_number = 36
        # action i subtracts i + 1
        self.action_space = spaces.Discrete(18)
        self.observation_space = spaces.Box(low=1, high=36, shape=(1,), dtype=np.int32)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.number = self.start_number
        self.current_player = 1
        self.done = False
        return self._get_obs(), {}

    def _get_obs(self):
        return np.array([self.number], dtype=np.int32)

    def step(self, action):
        if self.done or action not in self.valid_moves():
            self.done = True
            return self._get_obs(), -10, True, False, {}

        self.number -= action + 1

        # The opponent has no move left
        if self.number == 1:
            self.done = True
            return self._get_obs(), 1, True, False, {}

        self.current_player = 2 if self.current_player == 1 else 1
        return self._get_obs(), 0, False, False, {}

    def render(self):
        return f"Number: {self.number}, player {self.current_player} to move"

    def valid_moves(self):
        return [d - 1 for d in range(1, self.number // 2 + 1) if self.number % d == 0]
