import random
class Cards:
    def reset(self):
        self.cards = random.sample([1, 2, 3], 2)
        self.current_player, self.bets = 0, []
        return self.get_observation(0)
    def get_observation(self, player):
        return {"card": self.cards[player], "bets": list(self.bets)}
    def legal_actions(self):
        return [0, 1]
    def step(self, a):
        self.bets.append(a)
        self.current_player = 1 - self.current_player
        if len(self.bets) < 2:
            return self.get_observation(self.current_player), [0, 0], False
        pot = (1 + sum(self.bets)) * (1 if self.cards[0] > self.cards[1] else -1)
        return self.get_observation(self.current_player), [pot, -pot], True
