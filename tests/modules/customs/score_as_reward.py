class Pick:
    def reset(self):
        self.row, self.current_player = [3, 1, 4, 2], 0; self.score = [0, 0]
        return tuple(self.row)
    def legal_actions(self): return [0, 1]
    def step(self, a):
        v = self.row.pop(-a); p = self.current_player
        self.current_player = 1 - p
        self.score[p] += v
        return tuple(self.row), self.score[p] - self.score[1 - p], not self.row
