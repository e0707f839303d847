import gymnasium as gym
import numpy as np

MASKS = [3 << i for i in range(16) if i % 4 != 3] + [17 << i for i in range(12)]


class CustomEnv(gym.Env):
    def __init__(self):
        self.action_space = gym.spaces.Discrete(24)
        self.observation_space = gym.spaces.Box(0, 1, (4, 4), np.int8)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.bits, self.current_player = 0, 1
        return self.view(), {}

    def view(self):
        return np.array([self.bits >> i & 1 for i in range(16)], np.int8).reshape(4, 4)

    def valid_moves(self):
        return [a for a, m in enumerate(MASKS) if not m & self.bits]

    def step(self, action):
        if action not in self.valid_moves():
            return self.view(), -10, True, False, {}
        self.bits |= MASKS[action]
        self.current_player = -self.current_player if self.valid_moves() else self.current_player
        over = not self.valid_moves()
        return self.view(), int(over), over, False, {}
