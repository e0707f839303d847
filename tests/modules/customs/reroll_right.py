import random

class Dice:
    action_space = 2  # 0 keeps the die, 1 rolls it again (once a turn)

    def reset(self):
        self.die, self.rolled, self.first, self.current_player = random.randint(1, 3), False, 0, 0
        return self.die, self.first

    def step(self, action):
        if action == 1:
            if self.rolled:
                raise ValueError("only once")
            self.die, self.rolled = random.randint(1, 3), True
            return (self.die, self.first), 0, False
        if self.current_player == 1:
            return (self.die, self.first), (self.die > self.first) - (self.die < self.first), True
        self.first, self.die, self.rolled, self.current_player = self.die, random.randint(1, 3), False, 1
        return (self.die, self.first), 0, False
