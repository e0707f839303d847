import functools
class Pile:
    def __init__(self): self.n = 7
    @functools.lru_cache(maxsize=None)
    def moves(self): return [t for t in (1, 2, 3) if t <= self.n]
    def take(self, t): self.n -= t
class Nim:
    def reset(self):
        self.pile, self.current_player = Pile(), 0
        return self.pile.n
    def legal_actions(self): return self.pile.moves()
    def step(self, take):
        self.pile.take(take)
        self.current_player = 1 - self.current_player
        return self.pile.n, int(self.pile.n <= 0), self.pile.n <= 0
