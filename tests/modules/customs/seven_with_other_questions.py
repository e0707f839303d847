class Nim:
    actions = [1, 2, 3]

    def reset(self):
        self.stones, self.current_player = 7, 0
        return self.stones

    def list_moves(self):
        return [take for take in self.actions if take <= self.stones]

    def get_all_actions(self):
        return self.actions

    def count_moves(self):
        return len(self.list_moves())

    def is_valid(self, take):
        return take <= self.stones

    def step(self, take):
        if take > self.stones:
            raise ValueError("too many")
        self.stones -= take
        self.current_player = 1 - self.current_player
        return self.stones, int(self.stones == 0), self.stones == 0
