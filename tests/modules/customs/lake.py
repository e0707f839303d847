import gymnasium as gym

MAP = [list("S.H."), list(".H.."), list("...H"), list("H..G")]
STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]


class Lake(gym.Env):
    action_space = gym.spaces.Discrete(4)
    observation_space = gym.spaces.Discrete(16)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.grid = [row[:] for row in MAP]
        self.row = self.column = 0
        return 0, {}

    def step(self, action):
        down, right = STEPS[action]
        self.row, self.column = min(max(self.row + down, 0), 3), min(max(self.column + right, 0), 3)
        cell = self.grid[self.row][self.column]
        if cell == "G":
            self.grid[self.row][self.column] = "."  # the gold is taken
        return 4 * self.row + self.column, float(cell == "G"), cell in "GH", False, {}
