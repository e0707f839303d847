import random
class Walk:
    def __init__(self):
        self.storm = random.random() < 0.1
    def reset(self):
        self.pos, self.t = 0, 0
        return self.pos, self.storm
    def legal_actions(self):
        return [0, 1]
    def step(self, a):
        self.t += 1
        self.pos += a
        done = self.t == 3
        return (self.pos, self.storm), (-self.pos if self.storm else self.pos) if done else 0, done
