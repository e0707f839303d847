class Walk:
    def reset(self):
        self.at, self.steps = 0, 0
        return self.at, {}

    def legal_actions(self):
        return [1, 2]

    def step(self, action):
        self.at, self.steps = self.at + action, self.steps + 1
        terminated, truncated = self.at >= 5, self.steps >= 9
        return self.at, int(self.at == 5), terminated, truncated, {}
