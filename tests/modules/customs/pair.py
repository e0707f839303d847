class Nim:
    def reset(self):
        self.stones, self.current_player = 7, 0
        return self.stones
    def legal_actions(self):
        return [t for t in (1, 2) if t <= self.stones]
    def step(self, take):
        self.stones -= take
        r = [0, 0]
        if self.stones == 0:
            r[self.current_player], r[1 - self.current_player] = 1, -1
        self.current_player = 1 - self.current_player
        return self.stones, r, self.stones == 0
