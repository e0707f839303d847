import gymnasium as gym
import numpy as np


class CustomEnv(gym.Env):
    def __init__(self):
        self.action_space = gym.spaces.Discrete(5)
        self.observation_space = gym.spaces.Box(-1, 1, (25,), np.int8)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.stacks = [[] for _ in range(5)]
        self.current_player = 1
        return self.view(), {}

    def at(self, x, y):
        return self.stacks[x][y] if 0 <= x < 5 and 0 <= y < len(self.stacks[x]) else 0

    def view(self):
        return np.array([self.at(x, y) for y in range(4, -1, -1) for x in range(5)], np.int8)

    def valid_moves(self):
        return [x for x, s in enumerate(self.stacks) if len(s) < 5]

    def step(self, action):
        if action not in self.valid_moves():
            return self.view(), -10, True, False, {}
        me, y = self.current_player, len(self.stacks[action])
        self.stacks[action].append(me)
        for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
            run = 0
            for k in range(-3, 4):
                run = run + 1 if self.at(action + k * dx, y + k * dy) == me else 0
                if run == 4:
                    return self.view(), 1, True, False, {}
        self.current_player = -me
        return self.view(), 0, not self.valid_moves(), False, {}
