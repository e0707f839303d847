import numpy as np


class Yacht:
    def __init__(self):
        self.reset()

    def throw(self):
        self.faces = tuple(sorted(int(x) for x in np.random.randint(1, 7, 4)))

    def view(self):
        return self.faces, tuple(b not in self.free for b in range(4))

    def reset(self, seed=None):
        if seed is not None:
            np.random.seed(seed)
        self.free = [0, 1, 2, 3]
        self.throw()
        return self.view()

    def legal_actions(self):
        return self.free[:]

    def step(self, action):
        self.free.remove(action)
        a, b, c, d = self.faces
        pay = [a + b + c + d, 20 * (a == c or b == d), 15 * (a == b != c == d),
               25 * (a < b < c < d and d - a == 3)][action]
        if self.free:
            self.throw()
        return self.view(), pay, not self.free, {}
