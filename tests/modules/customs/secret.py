import random
class Guess:
    def reset(self):
        self.a, self.b, self.t = random.randint(1,3), random.randint(1,3), 0
        return self.a + self.b
    def legal_actions(self): return [1,2,3]
    def step(self, g):
        self.t += 1
        return self.a + self.b, float(g == self.a), True
