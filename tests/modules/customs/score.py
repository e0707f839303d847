class Pick:
    def reset(self):
        self.row, self.current_player = [3, 1, 4, 2], 0
        return tuple(self.row)
    def legal_actions(self): return [0, 1]
    def step(self, a):
        v = self.row.pop(-a); p = self.current_player
        self.current_player = 1 - p
        return tuple(self.row), [v, -v] if p == 0 else [-v, v], not self.row
