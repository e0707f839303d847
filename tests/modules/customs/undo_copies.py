from collections import deque
import numpy as np
class Env:
    """Two piles. 0 or 1 takes a stone from that pile. Once a game, 2 undoes the last move. The last stone wins."""
    def reset(self):
        self.piles = np.array([2, 3])
        self.history = deque([self.piles.copy()], maxlen=2)
        self.current_player, self.undone = 0, False
        return self._obs()
    def _obs(self):
        return (*self.piles.tolist(), self.undone)
    def legal_actions(self):
        return [p for p in (0, 1) if self.piles[p]] + [2] * (len(self.history) == 2 and not self.undone)
    def step(self, action):
        if action == 2:
            self.piles, self.undone = self.history[0].copy(), True
        else:
            self.piles[action] -= 1
        self.history.append(self.piles.copy())
        self.current_player = 1 - self.current_player
        over = not self.piles.any()
        return self._obs(), int(over), over
