class Race:
    def reset(self):
        self.total, self.moves, self.current_player = 0, 0, 1
        self.game_over = False
        return self._obs()
    def _obs(self):
        return {"total": self.total, "moves": self.moves, "current_player": self.current_player}
    def legal_actions(self):
        return [a for a in (1, 2) if self.total + a <= 6]
    def step(self, a):
        self.total += a
        self.moves += 1
        self.current_player = 3 - self.current_player
        won = self.total == 6
        if won:
            self.game_over = True
        done = won or self.moves == 4
        return self._obs(), int(won), done
