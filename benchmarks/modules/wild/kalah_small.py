import gymnasium as gym
import numpy as np
from gymnasium import spaces


class CustomEnv(gym.Env):
    """Kalah with 4 pits a side and 3 seeds a pit.

    Layout: 0-3 player 0 pits, 4 store, 5-8 player 1 pits, 9 store.
    """

    def __init__(self):
        super().__init__()
        self.action_space = spaces.Discrete(4)
        self.observation_space = spaces.Box(0, 24, shape=(10,), dtype=np.int64)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.board = np.full(10, 3)
        self.board[[4, 9]] = 0
        self.current_player = 0
        self.done = False
        return self.board.copy(), {}

    def valid_moves(self):
        base = 5 * self.current_player
        return [i for i in range(4) if self.board[base + i] > 0]

    def step(self, action):
        if self.done or action not in self.valid_moves():
            self.done = True
            return self.board.copy(), -10, True, False, {}
        base = 5 * self.current_player
        store = base + 4
        other_store = (store + 5) % 10
        pos = base + action
        seeds = self.board[pos]
        self.board[pos] = 0
        while seeds > 0:
            pos = (pos + 1) % 10
            if pos == other_store:
                continue
            self.board[pos] += 1
            seeds -= 1

        # capture
        if base <= pos < store and self.board[pos] == 1 and self.board[8 - pos] > 0:
            self.board[store] += self.board[8 - pos] + 1
            self.board[pos] = 0
            self.board[8 - pos] = 0

        if self.board[0:4].sum() == 0 or self.board[5:9].sum() == 0:
            remaining = self.board[0:4].sum() + self.board[5:9].sum()
            self.board[store] += remaining
            self.board[0:4] = 0
            self.board[5:9] = 0
            self.done = True
            reward = int(np.sign(self.board[store] - self.board[other_store]))
            return self.board.copy(), reward, True, False, {}

        if pos != store:
            self.current_player = 1 - self.current_player
        return self.board.copy(), 0, False, False, {}
