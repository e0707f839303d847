class Nim:
    def reset(self):
        self.stones, self.current_player = 7, "green"
        return self.stones
    def legal_actions(self):
        return [t for t in (1, 2) if t <= self.stones]
    def step(self, take):
        self.stones -= take
        i = self.PLAYERS.index(self.current_player)
        r = [int(self.stones == 0 and j == i) for j in range(3)]
        self.current_player = self.PLAYERS[(i + 1) % 3]
        return self.stones, r, self.stones == 0
    PLAYERS = ["red", "green", "blue"]
