import numpy as np


class ShutTheBox:
    """Tiles 1-7. An action is a bitmask of the tiles to shut (bit 0 = tile 1).

    Roll two dice, or one once the open tiles total 6 or less. When no move is
    left the reward is minus the open total, or +10 for shutting every tile.
    """

    def __init__(self):
        self.values = np.arange(1, 8)
        self.reset()

    def reset(self, seed=None):
        if seed is not None:
            np.random.seed(seed)
        self.open = np.ones(7, dtype=bool)
        self.roll_dice()
        return self.observe()

    def roll_dice(self):
        n = 1 if self.values[self.open].sum() <= 6 else 2
        self.roll = int(np.random.randint(1, 7, size=n).sum())

    def observe(self):
        return tuple(self.values[self.open].tolist()), self.roll

    def legal_actions(self):
        masks = np.arange(128)
        bits = (masks[:, None] >> np.arange(7)) & 1
        ok = (bits @ self.values == self.roll) & (bits[:, ~self.open].sum(axis=1) == 0)
        return masks[ok].tolist()

    def step(self, action):
        if action not in self.legal_actions():
            raise ValueError("those tiles do not match the roll")
        for i in range(7):
            if action >> i & 1:
                self.open[i] = False
        if not self.open.any():
            return self.observe(), 10, True, {}
        self.roll_dice()
        if not self.legal_actions():
            return self.observe(), -int(self.values[self.open].sum()), True, {}
        return self.observe(), 0, False, {}
