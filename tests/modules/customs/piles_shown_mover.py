import copy
class Nim:
    def reset(self):
        self.piles, self.current_player, self.winner = [2, 3], 0, None
        return {"piles": tuple(self.piles), "current_player": 0}
    def legal_actions(self):
        return [3 * p + n - 1 for p in range(2) for n in range(1, self.piles[p] + 1)]
    def step(self, a):
        self.piles[a // 3] -= a % 3 + 1
        obs = {"piles": tuple(self.piles), "current_player": self.current_player}
        done = sum(self.piles) == 0
        if done: self.winner = self.current_player
        self.current_player = 1 - self.current_player
        return obs, int(done), done
