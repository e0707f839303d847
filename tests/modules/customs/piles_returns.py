import copy
class Nim:
    def reset(self):
        self.piles, self.current_player, self.winner = [2, 3], 0, None
        return tuple(self.piles)
    def legal_actions(self):
        return [3 * p + n - 1 for p in range(2) for n in range(1, self.piles[p] + 1)]
    def step(self, a):
        self.piles[a // 3] -= a % 3 + 1
        done = sum(self.piles) == 0
        if done: self.winner = self.current_player
        self.current_player = 1 - self.current_player
        return tuple(self.piles), int(done), done
    def clone(self): return copy.deepcopy(self)
    def get_winner(self): return self.winner
    def returns(self): return [-1 if p == self.winner else 1 for p in (0, 1)]
