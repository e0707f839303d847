import random
class Nim:
    actions = [1, 2, 3]
    def __init__(self, seed=None):
        self.rng = random.Random(seed)
        self.reset()
    def reset(self):
        self.stones = 15
        self.current_player = 0
        self.winner = None
        return self.get_state()
    def get_state(self):
        return {"stones": self.stones, "player": self.current_player}
    def step(self, action):
        if action > self.stones:
            raise ValueError(f"Illegal: {action}")
        self.stones -= action
        if self.stones == 0:
            self.winner = self.current_player
            return self.get_state(), 1, True
        self.current_player = 1 - self.current_player
        return self.get_state(), 0, False
