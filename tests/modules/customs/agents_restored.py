
class Nim:
    def reset(self):
        self.stones, self.current_player = 7, 0
        return self.stones
    def legal_actions(self):
        return [take for take in (1, 2, 3) if take <= self.stones]
    def step(self, take):
        self.stones -= take
        self.current_player = 1 - self.current_player
        return self.stones, int(self.stones == 0), self.stones == 0
