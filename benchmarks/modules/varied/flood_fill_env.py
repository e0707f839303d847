from __future__ import annotations

from collections import deque
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces


class FloodEnv(gym.Env):
    """Flood-It on a 5x5 board with 4 colours.

    The flood is the orthogonally connected region of one colour that contains
    the top-left cell. An action repaints the flood. The reward is the number of
    cells that join it, or -1 if the flood already had that colour (the move is
    still spent). Filling the board ends the game with a bonus of 2 for each
    unused move. The player has 18 moves, after which the episode is truncated.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 2}

    def __init__(self, size: int = 5, n_colours: int = 4, move_limit: int = 18):
        self.size = size
        self.n_colours = n_colours
        self.move_limit = move_limit
        self.action_space = spaces.Discrete(n_colours)
        self.observation_space = spaces.Box(0, n_colours - 1, (size, size), np.int64)
        self._board = np.zeros((size, size), dtype=np.int64)
        self._moves = 0

    @property
    def moves_left(self) -> int:
        return self.move_limit - self._moves

    def _flood(self) -> set[tuple[int, int]]:
        colour = self._board[0, 0]
        seen = {(0, 0)}
        queue = deque(seen)
        while queue:
            row, col = queue.popleft()
            for cell in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
                if cell in seen or min(cell) < 0 or max(cell) >= self.size:
                    continue
                if self._board[cell] == colour:
                    seen.add(cell)
                    queue.append(cell)
        return seen

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None):
        super().reset(seed=seed)
        while True:
            self._board = self.np_random.integers(self.n_colours, size=(self.size, self.size))
            if len(np.unique(self._board)) > 1:
                break
        self._moves = 0
        return self._board.copy(), {"flooded": len(self._flood())}

    def step(self, action: int):
        if not self.action_space.contains(action):
            raise ValueError(f"Invalid colour: {action}")

        self._moves += 1
        region = self._flood()
        if action == self._board[0, 0]:
            reward = -1.0
        else:
            for cell in region:
                self._board[cell] = action
            before, region = len(region), self._flood()
            reward = float(len(region) - before)

        terminated = len(region) == self.size ** 2
        if terminated:
            reward += 2 * self.moves_left
        truncated = not terminated and self._moves >= self.move_limit
        return self._board.copy(), reward, terminated, truncated, {"flooded": len(region)}

    def render(self) -> str:
        return "\n".join(" ".join(str(c) for c in row) for row in self._board)
