import random
class HighCard:
    def reset(self):
        self.cards = random.sample([1, 2], 2)
        self.current_player = 0
        return [self.cards[0], 0]
    def legal_actions(self):
        return ["bet", "fold"]
    def step(self, a):
        p = self.current_player
        if a == "fold":
            return None, -1, True
        if p == 1:
            return None, 2 if self.cards[1] > self.cards[0] else -2, True
        self.current_player = 1
        return [self.cards[1], 1], 0, False
