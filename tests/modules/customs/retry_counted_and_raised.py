class Nim:
    action_space = 4
    def reset(self):
        self.stones, self.current_player, self.moves = 7, 0, 0
        return self.stones
    def step(self, take):
        self.moves += 1
        if not 1 <= take <= self.stones:
            raise ValueError("illegal")
        self.stones -= take
        if self.stones == 0:
            return 0, 1, True
        self.current_player = 1 - self.current_player
        return self.stones, 0, self.moves >= 4
