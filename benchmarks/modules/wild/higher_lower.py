import random


class HigherLower:
    """
    Deck of ranks 1-5, two of each. Guess 0 = lower, 1 = higher for six cards.
    A right guess pays the length of the current streak, a wrong one costs 1,
    and a tie pays nothing and keeps the streak.
    """

    ROUNDS = 6

    def __init__(self):
        self.reset()

    def reset(self):
        self.deck = [rank for rank in range(1, 6) for _ in range(2)]
        self.card = self.draw()
        self.streak = 0
        self.round = 0
        return self.get_state()

    def draw(self):
        return random.choice(self.deck)

    def get_state(self):
        return (self.card, self.streak, self.round)

    def legal_actions(self):
        return [0, 1]

    def step(self, action):
        nxt = self.draw()
        if nxt == self.card:
            reward = 0
        elif (nxt > self.card) == (action == 1):
            self.streak += 1
            reward = self.streak
        else:
            self.streak = 0
            reward = -1
        self.card = nxt
        self.round += 1
        return self.get_state(), reward, self.round >= self.ROUNDS, {}
