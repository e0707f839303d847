import random
class HiLo:
    def reset(self):
        self.deck = [4, 3, 2, 1]
        self.showing = self.draw()
        return self.showing
    def draw(self):
        return self.deck.pop(random.randrange(len(self.deck)))
    def legal_actions(self):
        return ["higher", "lower"]
    def step(self, guess):
        old, self.showing = self.showing, self.draw()
        won = (self.showing > old) == (guess == "higher")
        return self.showing, 1 if won else -1, True
