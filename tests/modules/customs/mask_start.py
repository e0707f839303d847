class Nim:
    def reset(self):
        self.stones, self.current_player = 5, 0
        return self.stones

    def legal_actions(self):
        return [t for t in (1, 2, 3) if t <= self.stones]

    def action_masks(self):
        return [0 < t < 3 and t <= self.stones for t in range(4)]

    def step(self, take):
        self.stones -= take
        self.current_player = 1 - self.current_player
        return self.stones, int(self.stones == 0), self.stones == 0
