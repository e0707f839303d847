class Double:
    action_space = 3  # 0 doubles the stake (once a game, and keeps the turn); 1 and 2 take stones

    def reset(self):
        self.stones, self.stake, self.current_player = 4, 1, 0
        return self.stones, self.stake > 1

    def step(self, action):
        if action > self.stones or (action == 0 and self.stake > 1):
            raise ValueError("illegal")
        if action == 0:
            self.stake *= 2
            return (self.stones, True), 0, False
        self.stones -= action
        self.current_player = 1 - self.current_player
        return (self.stones, self.stake > 1), self.stake * (self.stones == 0), self.stones == 0
