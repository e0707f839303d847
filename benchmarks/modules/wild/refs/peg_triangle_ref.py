LINES = [(0, 1, 3, 6, 10), (2, 4, 7, 11), (5, 8, 12), (0, 2, 5, 9, 14), (1, 4, 8, 13), (3, 7, 12),
         (3, 4, 5), (6, 7, 8, 9), (10, 11, 12, 13, 14)]
HOPS = {15 * s[i] + s[i + 2]: s[i:i + 3] for l in LINES for s in (l, l[::-1]) for i in range(len(l) - 2)}


class Pegs:
    def __init__(self):
        self.reset()

    def view(self):
        return tuple(int(i not in self.holes) for i in range(15))

    def reset(self):
        self.holes = {0}
        return self.view()

    def legal_actions(self):
        return sorted(a for a, t in HOPS.items() if self.holes & set(t) == {t[2]})

    def step(self, action):
        if action not in self.legal_actions():
            raise ValueError(action)
        self.holes ^= set(HOPS[action])
        return self.view(), 11 if len(self.holes) == 14 else 1, not self.legal_actions(), {}
