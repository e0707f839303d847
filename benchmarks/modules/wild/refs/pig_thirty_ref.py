import gymnasium as gym
import numpy as np


class CustomEnv(gym.Env):
    def __init__(self):
        self.action_space = gym.spaces.Discrete(2)
        self.observation_space = gym.spaces.Box(0, 40, (3,), np.float32)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.bank, self.pot, self.current_player = [0, 0], 0, 1
        return self.view(), {}

    def view(self):
        return np.array(self.bank + [self.pot], np.float32)

    def valid_moves(self):
        return list(range(2 if self.pot else 1))

    def step(self, action):
        if action not in self.valid_moves():
            return self.view(), -10, True, False, {}
        seat = self.current_player - 1
        if action == 1:
            self.bank[seat] += self.pot
            self.pot = 0
        else:
            face = int(self.np_random.integers(6)) + 1
            self.pot = self.pot + face if face > 1 else 0
        won = self.bank[seat] + self.pot > 29
        if not self.pot:
            self.current_player = 2 - seat
        return self.view(), int(won), won, False, {}
