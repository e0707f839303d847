class Nim:
    action_space = 4

    def reset(self):
        self.stones, self.current_player = 5, 0
        return self.stones

    def legal_actions(self, stones):
        return [t for t in (1, 2) if t <= stones]

    def step(self, take):
        if not 0 < take <= self.stones:
            raise ValueError(take)
        self.stones -= take
        self.current_player = 1 - self.current_player
        return self.stones, int(self.stones == 0), self.stones == 0
