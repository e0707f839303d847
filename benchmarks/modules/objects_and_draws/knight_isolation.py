import gymnasium as gym
import numpy as np
from gymnasium import spaces

JUMPS = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]


class CustomEnv(gym.Env):
    """Two knights on a 5x5 board. Squares burn when left; a stuck player loses."""

    def __init__(self):
        super().__init__()
        self.size = 5
        self.action_space = spaces.Discrete(25)  # destination square
        self.observation_space = spaces.Box(-1, 2, shape=(25,), dtype=np.int8)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.burnt = np.zeros((self.size, self.size), dtype=bool)
        self.positions = {1: (0, 0), 2: (4, 3)}
        self.current_player = 1
        self.done = False
        return self._obs(), {}

    def _obs(self):
        grid = -self.burnt.astype(np.int8)
        for player, pos in self.positions.items():
            grid[pos] = player
        return grid.flatten()

    def valid_moves(self):
        row, col = self.positions[self.current_player]
        moves = []
        for dr, dc in JUMPS:
            r, c = row + dr, col + dc
            if not (0 <= r < self.size and 0 <= c < self.size):
                continue
            if self.burnt[r, c]:
                continue
            moves.append(r * self.size + c)
        return moves

    def step(self, action):
        if self.done or action not in self.valid_moves():
            self.done = True
            return self._obs(), -10, True, False, {}

        self.burnt[self.positions[self.current_player]] = True
        self.positions[self.current_player] = divmod(int(action), self.size)
        self.current_player = 3 - self.current_player

        self.done = not self.valid_moves()
        return self._obs(), (1 if self.done else 0), self.done, False, {}

    def render(self):
        for row in self._obs().reshape(5, 5):
            print(" ".join(".12#"[v] for v in row))
