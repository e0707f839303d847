import random
from itertools import combinations


class ShutTheBox:
    """Solitaire Shut the Box with tiles 1-9.

    A move is a tuple of open tiles adding up to the roll. One die is used once
    the open tiles total 6 or less. The final reward is minus the open total.
    """

    def __init__(self, seed=None):
        self.rng = random.Random(seed)
        self.reset()

    def reset(self, seed=None):
        if seed is not None:
            self.rng.seed(seed)
        self.tiles = list(range(1, 10))
        self.done = False
        self.current_player = 0
        self._roll()
        return self._state()

    def _roll(self):
        n_dice = 2 if sum(self.tiles) > 6 else 1
        self.roll = sum(self.rng.randint(1, 6) for _ in range(n_dice))

    def _state(self):
        return tuple(self.tiles), self.roll

    def get_valid_moves(self):
        moves = []
        for size in range(1, 5):
            moves.extend(c for c in combinations(self.tiles, size) if sum(c) == self.roll)
        return moves

    def step(self, move):
        if tuple(move) not in self.get_valid_moves():
            raise ValueError("Those tiles cannot be shut")
        self.tiles = [t for t in self.tiles if t not in move]
        if self.tiles:
            self._roll()
        self.done = not self.get_valid_moves()
        reward = -sum(self.tiles) if self.done else 0
        return self._state(), reward, self.done


if __name__ == "__main__":
    game = ShutTheBox()
    while not game.done:
        print(game.step(random.choice(game.get_valid_moves())))
