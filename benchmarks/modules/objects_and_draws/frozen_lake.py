import gymnasium as gym
from gymnasium import spaces

LEFT, DOWN, RIGHT, UP = 0, 1, 2, 3

LAKE = [
    "SFFF",
    "FHFH",
    "FFFH",
    "HFFG",
]


class FrozenLakeEnv(gym.Env):
    """Cross the slippery lake from S to G without falling into a hole."""

    metadata = {"render_modes": ["ansi"]}

    def __init__(self, render_mode=None):
        self.render_mode = render_mode
        self.observation_space = spaces.Discrete(16)
        self.action_space = spaces.Discrete(4)
        self.state = 0

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state = 0
        return self.state, {}

    def _slide(self, action):
        # The agent may end up moving perpendicular to the intended direction
        candidates = [(action - 1) % 4, action, (action + 1) % 4]
        return int(self.np_random.choice(candidates, p=[0.1, 0.8, 0.1]))

    def step(self, action):
        row, col = divmod(self.state, 4)
        direction = self._slide(action)
        if direction == LEFT:
            col = max(col - 1, 0)
        elif direction == DOWN:
            row = min(row + 1, 3)
        elif direction == RIGHT:
            col = min(col + 1, 3)
        elif direction == UP:
            row = max(row - 1, 0)

        self.state = row * 4 + col
        tile = LAKE[row][col]
        reward = 1.0 if tile == "G" else 0.0
        return self.state, reward, tile in "GH", False, {}

    def render(self):
        cells = list("".join(LAKE))
        cells[self.state] = "*"
        return "\n".join("".join(cells[i:i + 4]) for i in range(0, 16, 4))
