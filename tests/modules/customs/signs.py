class Nim:
    def reset(self):
        self.stones, self.current_player = 5, 1
        return self.stones

    def legal_actions(self):
        return [t for t in (1, 2, 3) if t <= self.stones]

    def step(self, take):
        self.stones -= take
        won = int(self.stones == 0)
        rewards = {f"player_{self.current_player}": won, f"player_{-self.current_player}": -won}
        self.current_player *= -1
        return self.stones, rewards, self.stones == 0
