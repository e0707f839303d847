import gymnasium as gym
import numpy as np
from gymnasium import spaces

PITS = 5
SEEDS = 3
STORE = {0: PITS, 1: 2 * PITS + 1}


class CustomEnv(gym.Env):
    """Kalah with five pits a side and three seeds a pit.

    Pick one of your non-empty pits (0-4) and sow its seeds counter-clockwise,
    into your own store but not your opponent's. Ending in your store earns
    another turn. Ending in an empty pit of yours captures that seed and the
    seeds opposite, if there are any. When either side is empty, each player
    banks the seeds on their own side and the fuller store wins.
    The last mover gets 1 for a win, -1 for a loss and 0 for a draw.
    An illegal move gives -10 and ends the game.
    """

    def __init__(self):
        super().__init__()
        self.action_space = spaces.Discrete(PITS)
        self.observation_space = spaces.Box(0, 2 * PITS * SEEDS, (2 * PITS + 2,), np.int32)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.board = np.full(2 * PITS + 2, SEEDS, dtype=np.int32)
        self.board[list(STORE.values())] = 0
        self.current_player = 0
        self.done = False
        return self._obs(), {}

    def _side(self, player):
        return slice(STORE[player] - PITS, STORE[player])

    def _obs(self):
        """The board as seen by the player to move."""
        return np.roll(self.board, -self.current_player * (PITS + 1))

    def valid_moves(self):
        return np.flatnonzero(self.board[self._side(self.current_player)]).tolist()

    def step(self, action):
        if self.done:
            return self._obs(), 0, True, False, {}
        if action not in self.valid_moves():
            self.done = True
            return self._obs(), -10, True, False, {}

        me, other = self.current_player, 1 - self.current_player
        side = self._side(me)
        pos = side.start + action
        hand, self.board[pos] = self.board[pos], 0
        while hand > 0:
            pos = (pos + 1) % len(self.board)
            if pos == STORE[other]:
                continue
            self.board[pos] += 1
            hand -= 1

        if side.start <= pos < side.stop and self.board[pos] == 1:
            opposite = 2 * PITS - pos
            if self.board[opposite] > 0:
                self.board[STORE[me]] += self.board[opposite] + 1
                self.board[[pos, opposite]] = 0

        if any(self.board[self._side(p)].sum() == 0 for p in (0, 1)):
            for p in (0, 1):
                self.board[STORE[p]] += self.board[self._side(p)].sum()
                self.board[self._side(p)] = 0
            self.done = True
            reward = int(np.sign(self.board[STORE[me]] - self.board[STORE[other]]))
            return self._obs(), reward, True, False, {}

        if pos != STORE[me]:
            self.current_player = other
        return self._obs(), 0, False, False, {}

    def render(self):
        top = " ".join(f"{n:2d}" for n in self.board[self._side(1)][::-1])
        bottom = " ".join(f"{n:2d}" for n in self.board[self._side(0)])
        return f"[{self.board[STORE[1]]:2d}] {top}\n     {bottom} [{self.board[STORE[0]]:2d}]"
