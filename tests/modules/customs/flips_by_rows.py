import numpy as np
import gymnasium as gym
class Env(gym.Env):
    action_space = gym.spaces.MultiDiscrete([2, 2])
    observation_space = gym.spaces.Box(0, 1, (2, 2), np.int64)
    def reset(self, seed=None, options=None):
        self.board, self.t = np.zeros((2, 2), np.int64), 0
        return self.board.copy(), {}
    def step(self, action):
        self.board[action] = 1 - self.board[action]
        self.t += 1
        won = bool(self.board.all())
        return self.board.copy(), float(won), won, self.t == 5, {}
