import numpy as np, gymnasium as gym
from gymnasium import spaces
class T(gym.Env):
    def __init__(self):
        self.action_space = spaces.Discrete(9)
        self.observation_space = spaces.Box(-1, 1, (9,), np.int8)
    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.board = np.zeros(9, np.int8); self.current_player = 1
        return self.board, {}
    def step(self, a):
        if self.board[a]: return self.board, -10, True, False, {}
        self.board[a] = self.current_player
        b = self.board.reshape(3, 3)
        if 3 in np.abs(b.sum(0)) or 3 in np.abs(b.sum(1)) or abs(np.trace(b)) == 3: return self.board, 1, True, False, {}
        self.current_player *= -1
        return self.board, 0, bool(self.board.all()), False, {}
