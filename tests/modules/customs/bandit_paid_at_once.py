import random
class Bandit:
    """One of two arms is good. Three pulls; a pull of the good arm pays 1."""
    def reset(self):
        self.good = random.randrange(2)
        self.t = 0
        self.score = 0
        return self.t
    def legal_actions(self):
        return [0, 1]
    def step(self, a):
        self.t += 1
        hit = int(a == self.good)
        self.score += hit
        done = self.t == 3
        return self.t, hit, done
