import numpy as np
class Env:
    """Nim with 7 stones. Player 0 takes 1 or 2, player 1 takes 1 or 3."""
    n_actions = 4
    def reset(self):
        self.stones, self.current_player = 7, 0
        return self._get_obs()
    def _get_obs(self, player=0):
        takes = [(1, 2), (1, 3)][player]
        return {"stones": self.stones, "action_mask": np.array([t in takes and t <= self.stones for t in range(4)], np.int8)}
    def step(self, take):
        self.stones -= take
        self.current_player = 1 - self.current_player
        return self._get_obs(self.current_player), int(self.stones == 0), self.stones == 0
