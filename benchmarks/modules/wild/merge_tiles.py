import numpy as np
import gymnasium as gym
from gymnasium import spaces


class Mini2048(gym.Env):
    # 3x3 board, 25 moves. 0=left 1=up 2=right 3=down
    def __init__(self):
        self.size = 3
        self.action_space = spaces.Discrete(4)
        self.observation_space = spaces.Box(0, 1024, (3, 3), dtype=np.int64)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.board = np.zeros((self.size, self.size), dtype=np.int64)
        self.moves = 0
        self._spawn()
        self._spawn()
        return self.board.copy(), {}

    def _spawn(self):
        empty = np.argwhere(self.board == 0)
        r, c = empty[self.np_random.integers(len(empty))]
        self.board[r, c] = 2 if self.np_random.random() < 0.9 else 4

    def _slide(self, row):
        out = []
        gained = 0
        for v in row[row != 0]:
            if out and out[-1] == v:
                out[-1] *= 2
                gained += out[-1]
            else:
                out.append(v)
        return out + [0] * (self.size - len(out)), gained

    def _moved(self, action):
        rows = [self._slide(r) for r in np.rot90(self.board, action)]
        new = np.rot90(np.array([r for r, _ in rows]), -action)
        return new.copy(), sum(g for _, g in rows)

    def step(self, action):
        new, gained = self._moved(int(action))
        if not np.array_equal(new, self.board):
            self.board = new
            self._spawn()
        self.moves += 1
        stuck = all(np.array_equal(self._moved(a)[0], self.board) for a in range(4))
        return self.board.copy(), float(gained), stuck or self.moves >= 25, False, {}
