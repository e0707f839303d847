import random
class Race:
    def __init__(self):
        self.boost = False
    def reset(self):
        self.pos, self.t = 0, 0
        self.wind = random.randrange(2)
        if self.wind == 1:
            self.boost = True
        return self.pos, self.wind
    def legal_actions(self):
        return [0, 1, 2]
    def step(self, a):
        self.t += 1
        self.pos = self.pos + 1 if a == self.t % 3 else 0
        done = self.t == 8
        return (self.pos, self.wind), (5 if self.boost else 1) if self.pos == 8 else 0, done
