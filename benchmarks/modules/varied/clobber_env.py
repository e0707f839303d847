import numpy as np
import gymnasium as gym
from gymnasium import spaces


class CustomEnv(gym.Env):
    """Clobber on a 4x5 board filled with a checkerboard of stones.

    Player 1 (X) moves first. A move takes one of your stones onto an
    orthogonally adjacent enemy stone, which is removed. The last player able to
    move wins (reward 1). An illegal move gives -10 and ends the game.
    Action = cell * 4 + direction (up, right, down, left).
    """

    def __init__(self):
        super(CustomEnv, self).__init__()
        self.rows = 4
        self.cols = 5
        self.directions = [(-1, 0), (0, 1), (1, 0), (0, -1)]

        # Define action and observation space
        self.action_space = spaces.Discrete(self.rows * self.cols * 4)
        self.observation_space = spaces.Box(low=-1, high=1, shape=(21,), dtype=np.int8)

        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.board = np.zeros((self.rows, self.cols), dtype=np.int8)
        for r in range(self.rows):
            for c in range(self.cols):
                self.board[r, c] = 1 if (r + c) % 2 == 0 else -1
        self.current_player = 1
        self.done = False
        return self._get_obs(), {}

    def step(self, action):
        if self.done:
            return self._get_obs(), 0, True, False, {}

        if action not in self.valid_moves():
            self.done = True
            return self._get_obs(), -10, True, False, {}

        r, c, nr, nc = self._decode(action)
        self.board[nr, nc] = self.current_player
        self.board[r, c] = 0

        # The mover wins if the opponent has no reply
        if not self._moves_for(-self.current_player):
            self.done = True
            return self._get_obs(), 1, True, False, {}

        self.current_player *= -1
        return self._get_obs(), 0, False, False, {}

    def _decode(self, action):
        cell, direction = divmod(int(action), 4)
        r, c = divmod(cell, self.cols)
        dr, dc = self.directions[direction]
        return r, c, r + dr, c + dc

    def _moves_for(self, player):
        moves = []
        for action in range(self.action_space.n):
            r, c, nr, nc = self._decode(action)
            if self.board[r, c] != player:
                continue
            if 0 <= nr < self.rows and 0 <= nc < self.cols:
                if self.board[nr, nc] == -player:
                    moves.append(action)
        return moves

    def valid_moves(self):
        if self.done:
            return []
        return self._moves_for(self.current_player)

    def _get_obs(self):
        return np.append(self.board.flatten(), self.current_player).astype(np.int8)

    def render(self):
        symbols = {1: "X", -1: "O", 0: "."}
        return "\n".join(" ".join(symbols[int(v)] for v in row) for row in self.board)
