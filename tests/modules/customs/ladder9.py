class Ladder:
    action_space = 3  # 0 climbs, 1 and 2 cash in; there is nothing above the top

    def reset(self):
        self.rung = 0
        return self.rung

    def legal_actions(self):
        return [1, 2] if self.rung == 9 else [0, 1, 2]

    def step(self, action):
        if action:
            return self.rung, self.rung * action, True
        if self.rung == 9:
            raise ValueError("already at the top")
        self.rung += 1
        return self.rung, 0, False
