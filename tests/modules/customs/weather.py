import random


class Farm:
    def reset(self):
        self.day, self.crop = 0, 0
        return self.day, self.crop

    def legal_actions(self):
        return ["sow", "rest"]

    def step(self, action):
        self.day += 1
        if action == "sow":
            self.crop += 3 if random.choice(["rain", "sun"]) == "rain" else -1
        return (self.day, self.crop), self.crop if self.day == 3 else 0, self.day == 3
