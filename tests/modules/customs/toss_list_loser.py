import random

class Nim:
    players = ["X", "O"]  # rewards are in this order

    def reset(self):
        self.stones, self.current_player = 4, random.choice(self.players)
        return self.stones

    def legal_actions(self):
        return [t for t in (1, 2) if t <= self.stones]

    def step(self, take):
        self.stones -= take
        if self.stones == 0:
            x = 1 if self.current_player == "X" else -1
            return 0, [-x, x], True
        self.current_player = "O" if self.current_player == "X" else "X"
        return self.stones, [0, 0], False
