import numpy as np


class SnakesAndLadders:
    """Two players race to 20. Choose the small die (0: 1-3) or the big die (1: 1-6).

    Overshooting bounces back from the last square.
    """

    LADDERS = {3: 11, 8: 15}
    SNAKES = {13: 5, 18: 9}
    LAST = 20

    def __init__(self, seed=None):
        self.rng = np.random.default_rng(seed)
        self.reset()

    def reset(self, seed=None):
        if seed is not None:
            self.rng = np.random.default_rng(seed)
        self.positions = [0, 0]
        self.current_player = 0
        self.winner = None
        return tuple(self.positions)

    def legal_actions(self):
        return [] if self.winner is not None else [0, 1]

    def step(self, action):
        sides = 3 if action == 0 else 6
        roll = int(self.rng.integers(1, sides + 1))
        pos = self.positions[self.current_player] + roll
        if pos > self.LAST:
            pos = self.LAST - (pos - self.LAST)
        if pos in self.LADDERS:
            pos = self.LADDERS[pos]
        elif pos in self.SNAKES:
            pos = self.SNAKES[pos]
        self.positions[self.current_player] = pos

        rewards = [0, 0]
        if pos == self.LAST:
            self.winner = self.current_player
            rewards = [-1, -1]
            rewards[self.winner] = 1
        else:
            self.current_player = 1 - self.current_player
        return tuple(self.positions), rewards, self.winner is not None, {"roll": roll}
