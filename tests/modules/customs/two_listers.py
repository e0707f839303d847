class Nim:
    def reset(self):
        self.stones, self.current_player = 5, 0
        return self.stones

    def valid_moves(self):
        return [t for t in (1, 2, 3) if t <= self.stones]

    def legal_actions(self):
        return self.valid_moves()[:-1] or [1]

    def step(self, take):
        self.stones -= take
        self.current_player = 1 - self.current_player
        return self.stones, int(self.stones == 0), self.stones == 0
