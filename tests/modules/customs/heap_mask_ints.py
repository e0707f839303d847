import numpy as np
class Nim:
    def reset(self):
        self.stones, self.current_player = 7, 0
        return self.stones
    def action_masks(self):
        return np.array([0 < t <= self.stones for t in range(4)])
    def step(self, take):
        if not isinstance(take, int):
            return self.stones, -1, True
        self.stones -= take
        self.current_player = 1 - self.current_player
        return self.stones, int(self.stones == 0), self.stones == 0
