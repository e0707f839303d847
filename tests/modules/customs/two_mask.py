class Nim:
    def reset(self):
        self.stones, self.current_player = 7, 0
        return self.stones

    def get_valid_moves(self):
        return [1, int(self.stones >= 2)]

    def step(self, take):
        self.stones -= take + 1
        self.current_player = 1 - self.current_player
        return self.stones, int(self.stones == 0), self.stones == 0
