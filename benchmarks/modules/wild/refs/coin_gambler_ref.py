import random


class Gambler:
    def __init__(self):
        self.reset()

    def reset(self):
        self.chips, self.left = 6, 20
        return self.chips

    def legal_actions(self):
        return [0, 1, 2, 3]

    def step(self, action):
        bet = action + 1 if action < self.chips else self.chips
        self.chips = min(16, self.chips + bet) if random.randrange(5) < 2 else self.chips - bet
        self.left -= 1
        pay = {0: -1, 16: 1}.get(self.chips, 0)
        return self.chips, pay, pay != 0 or self.left == 0, {}
