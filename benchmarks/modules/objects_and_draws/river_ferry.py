import gymnasium as gym
from gymnasium import spaces


class RiverFerryEnv(gym.Env):
    """Row across a river 5 columns wide and 6 rows long.

    Actions: 0 = across, 1 = upstream, 2 = back. After rowing, the current
    may push the boat a row downstream. Row 5 is the waterfall.
    """

    WIDTH = 5
    LENGTH = 6
    CURRENT = [0.0, 0.25, 0.75, 0.5, 0.0]

    def __init__(self):
        super().__init__()
        self.action_space = spaces.Discrete(3)
        self.observation_space = spaces.Discrete(self.WIDTH * self.LENGTH)
        self.row, self.col = 3, 0

    @property
    def state(self):
        return self.row * self.WIDTH + self.col

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.row, self.col = 3, 0
        return self.state, {}

    def step(self, action):
        if action == 0:
            self.col += 1
        elif action == 1:
            self.row = max(0, self.row - 1)
        else:
            self.col = max(0, self.col - 1)

        if self.np_random.random() < self.CURRENT[self.col]:
            self.row += 1

        if self.row == self.LENGTH - 1:
            return self.state, -2, True, False, {}
        if self.col == self.WIDTH - 1:
            return self.state, 10, True, False, {}
        return self.state, -1, False, False, {}

    def render(self):
        for r in range(self.LENGTH):
            print("".join("B" if (r, c) == (self.row, self.col) else "~" for c in range(self.WIDTH)))
