class Nim:
    def reset(self):
        self.stones, self.player1_turn = 7, False
        return self.stones
    def legal_actions(self):
        return [t for t in (1, 2) if t <= self.stones]
    def step(self, take):
        self.stones -= take
        r = int(self.stones == 0)
        self.player1_turn = not self.player1_turn
        return self.stones, r, self.stones == 0
