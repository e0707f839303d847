import numpy as np
import gymnasium as gym
from gymnasium import spaces
class CustomEnv(gym.Env):
    def __init__(self):
        super(CustomEnv, self).__init__()
        self.action_space = spaces.Discrete(3)
        self.observation_space = spaces.Box(low=0, high=100, shape=(4,), dtype=np.float32)
        self.reset()
    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.hp = {1: 20, -1: 20}
        self.current_player = 1
        self.done = False
        self.log = []
        self.card = self.np_random.integers(1, 10)
        return self._get_obs(), {}
    def _get_obs(self):
        return np.array([self.hp[self.current_player], self.hp[-self.current_player], self.card, self.current_player], dtype=np.float32)
    def step(self, action):
        if self.done:
            return self._get_obs(), 0, True, False, {}
        if not self.action_space.contains(action) or action not in self.valid_moves():
            self.done = True
            return self._get_obs(), -10, True, False, {"error": "Invalid move"}
        if action == 0:
            self.hp[-self.current_player] -= self.card
        elif action == 1:
            if np.random.rand() < 0.5:
                self.hp[-self.current_player] -= 2 * self.card
        else:
            self.hp[self.current_player] += 1
        self.log.append(f"Player {self.current_player} did {action}")
        if self.hp[-self.current_player] <= 0:
            self.done = True
            return self._get_obs(), 1, True, False, {}
        self.card = self.np_random.integers(1, 10)
        self.current_player *= -1
        return self._get_obs(), 0, False, False, {}
    def render(self):
        return str(self.hp)
    def valid_moves(self):
        return [] if self.done else [0, 1, 2]
