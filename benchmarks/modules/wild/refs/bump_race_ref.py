import gymnasium as gym
import numpy as np

SAFE = {6, 12}


class CustomEnv(gym.Env):
    def __init__(self):
        self.action_space = gym.spaces.Discrete(2)
        self.observation_space = gym.spaces.Box(0, 12, (5,), np.int32)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.men, self.current_player = [[0, 0], [0, 0]], 0
        self.pips = int(self.np_random.integers(4)) + 1
        return self.view(), {}

    def view(self):
        return np.array(self.men[0] + self.men[1] + [self.pips], np.int32)

    def valid_moves(self):
        return [i for i, x in enumerate(self.men[self.current_player]) if x != 12]

    def step(self, action):
        if action not in self.valid_moves():
            return self.view(), -10, True, False, {}
        own, foe = self.men[self.current_player], self.current_player ^ 1
        own[action] = to = min(12, own[action] + self.pips)
        if to not in SAFE:
            self.men[foe] = [0 if x == to else x for x in self.men[foe]]
        if own == [12, 12]:
            return self.view(), 1, True, False, {}
        self.current_player, self.pips = foe, int(self.np_random.integers(4)) + 1
        return self.view(), 0, False, False, {}
