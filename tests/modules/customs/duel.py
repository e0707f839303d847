import random

class Duel:
    action_space = 3

    def reset(self):
        self.stones, self.turns, self.current_player = 3, 0, 0
        return self.stones, self.turns

    def step(self, take):
        if not 0 < take <= self.stones:
            raise ValueError("illegal")
        fumbles = random.random() < 0.25
        if not fumbles:
            self.stones -= take
        self.turns += 1
        self.current_player = 1 - self.current_player
        return (self.stones, self.turns), int(self.stones == 0), self.stones == 0 or self.turns == 4
