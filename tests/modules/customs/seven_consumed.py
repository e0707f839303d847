import functools, random
class Nim:
    def reset(self):
        self.stones, self.current_player = 7, 0
        self.options = [1, 2, 3]
        return self.stones
    def legal_actions(self):
        moves = []
        while self.options:
            if (t := self.options.pop()) <= self.stones: moves.append(t)
        return moves
    def step(self, take):
        self.stones -= take
        self.options = [1, 2, 3]
        self.current_player = 1 - self.current_player
        return self.stones, int(self.stones <= 0), self.stones <= 0
