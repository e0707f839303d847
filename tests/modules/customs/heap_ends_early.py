class Nim:
    def reset(self):
        self.stones, self.current_player = 7, 0
        return self.stones
    def legal_actions(self):
        return [t for t in (1, 2, 3) if t <= self.stones]
    def step(self, take):
        self.stones -= take
        self.current_player = 1 - self.current_player
        return self.stones, int(self.stones == 0), self.stones == 0
    def is_terminal_state(self):
        return self.stones <= 1
