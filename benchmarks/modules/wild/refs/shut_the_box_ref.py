import random
from itertools import combinations


class Box:
    def __init__(self):
        self.reset()

    def reset(self, seed=None):
        if seed is not None:
            random.seed(seed)
        self.up = (1, 2, 3, 4, 5, 6, 7)
        self.need = random.randint(1, 6) + random.randint(1, 6)
        return self.up, self.need

    def legal_actions(self):
        return sorted(sum(2 ** (t - 1) for t in c) for k in range(1, 5)
                      for c in combinations(self.up, k) if sum(c) == self.need)

    def step(self, action):
        if action not in self.legal_actions():
            raise ValueError(action)
        self.up = tuple(t for t in self.up if not action & 2 ** (t - 1))
        if not self.up:
            return (self.up, self.need), 10, True, {}
        self.need = random.randint(1, 6)
        if sum(self.up) > 6:
            self.need += random.randint(1, 6)
        stuck = not self.legal_actions()
        return (self.up, self.need), -sum(self.up) if stuck else 0, stuck, {}
