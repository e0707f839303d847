class LightsOut:
    def __init__(self):
        self.reset()

    def view(self):
        return [int(i in self.lit) for i in range(9)]

    def reset(self):
        self.lit, self.budget = {0, 1, 3, 5, 7, 8}, 12
        return self.view()

    def legal_actions(self):
        return list(range(9))

    def step(self, action):
        self.lit ^= {i for i in range(9) if abs(i // 3 - action // 3) + abs(i % 3 - action % 3) < 2}
        self.budget -= 1
        return self.view(), -1 if self.lit else 9, not (self.lit and self.budget), {}
