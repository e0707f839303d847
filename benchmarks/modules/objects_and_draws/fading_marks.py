from collections import deque

import gymnasium as gym
import numpy as np
from gymnasium import spaces


class CustomEnv(gym.Env):
    """Tic-tac-toe where placing a fourth mark removes your oldest. Draw after 30 moves."""

    WIN_LINES = [
        (0, 1, 2), (3, 4, 5), (6, 7, 8),
        (0, 3, 6), (1, 4, 7), (2, 5, 8),
        (0, 4, 8), (2, 4, 6),
    ]

    def __init__(self):
        super().__init__()
        self.action_space = spaces.Discrete(9)
        self.observation_space = spaces.Box(low=0, high=2, shape=(9,), dtype=np.int8)
        self.max_moves = 30
        self.move_count = 0
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.board = np.zeros(9, dtype=np.int8)
        self.marks = {1: deque(), 2: deque()}
        self.current_player = 1
        self.done = False
        return self.board.copy(), {}

    def valid_moves(self):
        return np.flatnonzero(self.board == 0).tolist()

    def step(self, action):
        if self.done or action not in self.valid_moves():
            self.done = True
            return self.board.copy(), -10, True, False, {}

        player = self.current_player
        self.board[action] = player
        self.marks[player].append(action)
        if len(self.marks[player]) > 3:
            self.board[self.marks[player].popleft()] = 0
        self.move_count += 1

        for line in self.WIN_LINES:
            if all(self.board[i] == player for i in line):
                self.done = True
                return self.board.copy(), 1, True, False, {}

        if self.move_count >= self.max_moves:
            self.done = True
            return self.board.copy(), 0, True, False, {}

        self.current_player = 3 - player
        return self.board.copy(), 0, False, False, {}

    def render(self):
        return str(self.board.reshape(3, 3))
