class Ladder:
    action_space = 3  # 0 climbs, 1 and 2 cash in; there is nothing above the top

    def reset(self):
        self.rung = 0
        return self.rung, self.info()

    def info(self):
        return {"action_mask": [self.rung < 9, True, True]}

    def step(self, action):
        if action:
            return self.rung, self.rung * action, True, self.info()
        self.rung += 1
        return self.rung, 0, False, self.info()
