class Lock:
    """Player 0 enters a code, and loses at a wrong digit. If the lock opens, player 1 picks a prize for both."""
    CODE = [2, 0, 3, 1]
    def reset(self):
        self.n, self.current_player = 0, 0
        return self.n
    def legal_actions(self): return [0, 1, 2, 3]
    def step(self, a):
        if self.n == 4:
            return 5, a - 1, True
        if a != self.CODE[self.n]:
            return 5, -1, True
        self.n += 1
        if self.n == 4:
            pass
        return self.n, 0, False
