class Nim:
    action_space = 4
    def reset(self):
        self.stones, self.current_player, self.moves = 7, 0, 0
        return self.stones
    def step(self, take):
        if not 1 <= take <= self.stones:
            return self.stones, -1, False
        self.moves += 1
        self.stones -= take
        if self.stones == 0:
            return 0, 1, True
        self.current_player = 1 - self.current_player
        return self.stones, 0, self.moves >= 4
