import random
from collections import Counter


class MiniYacht:
    """Four dice, four boxes, no rerolls. Each roll must go in an unused box.

    0 = chance, 1 = three of a kind, 2 = two pairs, 3 = straight
    """

    def __init__(self, seed=None):
        self.rng = random.Random(seed)
        self.reset()

    def reset(self, seed=None):
        if seed is not None:
            self.rng.seed(seed)
        self.used = [False] * 4
        self.total = 0
        self._roll()
        return self._state()

    def _roll(self):
        self.dice = sorted(self.rng.randint(1, 6) for _ in range(4))

    def _state(self):
        return tuple(self.dice), tuple(self.used)

    def legal_actions(self):
        return [i for i, u in enumerate(self.used) if not u]

    def score(self, box):
        counts = sorted(Counter(self.dice).values(), reverse=True)
        if box == 0:
            return sum(self.dice)
        if box == 1:
            return 20 if counts[0] >= 3 else 0
        if box == 2:
            return 15 if counts == [2, 2] else 0
        if self.dice in ([1, 2, 3, 4], [2, 3, 4, 5]):
            return 25
        return 0

    def step(self, action):
        if action not in self.legal_actions():
            raise ValueError("box not available")
        points = self.score(action)
        self.used[action] = True
        self.total += points
        done = all(self.used)
        if not done:
            self._roll()
        return self._state(), points, done, {"total": self.total}
