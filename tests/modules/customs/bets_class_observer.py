import random
class Tri:
    def reset(self):
        self.cards = random.sample([1, 2, 3], 3)
        self.bets = []
        self.current_player = 0
        return self._obs()
    def _obs(self):
        return {"card": self.cards[self.current_player], "bets": list(self.bets)}
    def legal_actions(self): return [0, 1]
    def step(self, action):
        self.bets.append(action)
        self.current_player = len(self.bets) % 3
        r = [0, 0, 0]
        if len(self.bets) == 3:
            live = [p for p in range(3) if self.bets[p]] or [0, 1, 2]
            win = max(live, key=lambda p: self.cards[p])
            r = [-1 - b for b in self.bets]
            r[win] += 3 + sum(self.bets)
        return self._obs(), r, len(self.bets) == 3
    def get_observation(self, player):
        return {"card": self.cards[self.current_player], "bets": list(self.bets)}
