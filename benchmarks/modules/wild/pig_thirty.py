import random
import numpy as np
import gymnasium as gym
from gymnasium import spaces


class CustomEnv(gym.Env):
    TARGET = 30

    def __init__(self):
        super(CustomEnv, self).__init__()
        # 0 = roll, 1 = hold (only with something to bank)
        self.action_space = spaces.Discrete(2)
        self.observation_space = spaces.Box(low=0, high=40, shape=(3,), dtype=np.float32)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        if seed is not None:
            random.seed(seed)
        self.scores = {1: 0, 2: 0}
        self.turn_total = 0
        self.current_player = 1
        self.done = False
        return self._obs(), {}

    def _obs(self):
        return np.array([self.scores[1], self.scores[2], self.turn_total], dtype=np.float32)

    def _end_turn(self):
        self.turn_total = 0
        self.current_player = 3 - self.current_player

    def valid_moves(self):
        if self.done:
            return []
        return [0, 1] if self.turn_total > 0 else [0]

    def step(self, action):
        if action not in self.valid_moves():
            self.done = True
            return self._obs(), -10, True, False, {"error": "invalid move"}
        if action == 0:
            roll = random.randint(1, 6)
            if roll == 1:
                self._end_turn()
            else:
                self.turn_total += roll
                # reaching the target wins at once, no need to hold
                if self.scores[self.current_player] + self.turn_total >= self.TARGET:
                    self.done = True
                    return self._obs(), 1, True, False, {}
        else:
            self.scores[self.current_player] += self.turn_total
            self._end_turn()
        return self._obs(), 0, False, False, {}
