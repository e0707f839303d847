import numpy as np
class Nim:
    def reset(self):
        self.stones, self.current_player = 6, 0
        return self.stones

    def get_valid_moves(self):
        return np.array([0 < t <= self.stones for t in range(4)], np.uint8)

    def step(self, take):
        self.stones -= take
        self.current_player = 1 - self.current_player
        return self.stones, int(self.stones == 0), self.stones == 0
