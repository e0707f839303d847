from typing import Optional
import numpy as np
import gymnasium as gym
from gymnasium import spaces
class Game(gym.Env):
    metadata = {"render_modes": ["ansi"]}
    def __init__(self, size: int = 3, render_mode: Optional[str] = None):
        self.size = size
        self.render_mode = render_mode
        self.action_space = spaces.Discrete(4)
        self.observation_space = spaces.Dict({"board": spaces.Box(0, 2048, (size, size), np.int32)})
        self.board = None
    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.board = np.zeros((self.size, self.size), dtype=np.int32)
        self.score = 0
        self.steps = 0
        self._spawn()
        return {"board": self.board.copy()}, {"score": 0}
    def _spawn(self):
        empty = np.argwhere(self.board == 0)
        if len(empty):
            r, c = empty[self.np_random.integers(len(empty))]
            self.board[r, c] = 2 if self.np_random.random() < 0.9 else 4
    def step(self, action):
        assert self.action_space.contains(action), f"bad {action!r}"
        b = np.rot90(self.board, action).copy()
        gain = 0
        for i in range(self.size):
            row = [v for v in b[i] if v]
            out = []
            while row:
                v = row.pop(0)
                if row and row[0] == v:
                    row.pop(0); v *= 2; gain += v
                out.append(v)
            b[i] = out + [0] * (self.size - len(out))
        new = np.rot90(b, -action).copy()
        moved = not np.array_equal(new, self.board)
        self.board = new
        if moved: self._spawn()
        self.score += gain
        self.steps += 1
        if self.render_mode == "human": self.render()
        return {"board": self.board.copy()}, float(gain), bool((self.board != 0).all()), self.steps >= 100, {"score": self.score}
