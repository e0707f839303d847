import gymnasium as gym
import numpy as np
from gymnasium import spaces

EMPTY, DIRT, ROCK, COAL, GOLD, GAS = range(6)


class DeepMineEnv(gym.Env):
    """Dig for ore and carry it back to the surface.

    The mine has 6 rows and 5 columns. Row 0 is the open surface and the miner
    starts in the middle of it. Each underground tile is drawn independently:
    50% dirt, 15% rock, 20% coal, 10% gold, 5% gas.

    Actions: 0 up, 1 right, 2 down, 3 left. Rock and the edges block movement.
    Any other tile is dug out when entered. Coal adds 1 to the bag, gold adds 5.
    Gas costs one of two lives and empties the bag. On the surface the bag is
    sold and its value is the reward. Losing the last life gives -10 and ends
    the episode. The episode is truncated after 60 steps.
    """

    metadata = {"render_modes": ["ansi"]}
    MOVES = {0: (-1, 0), 1: (0, 1), 2: (1, 0), 3: (0, -1)}
    ORE_VALUE = {COAL: 1, GOLD: 5}

    def __init__(self, rows=6, cols=5, max_steps=60, render_mode=None):
        super().__init__()
        self.rows = rows
        self.cols = cols
        self.max_steps = max_steps
        self.render_mode = render_mode
        self.action_space = spaces.Discrete(4)
        self.observation_space = spaces.Dict({
            "grid": spaces.Box(0, GAS, shape=(rows, cols), dtype=np.int8),
            "position": spaces.MultiDiscrete([rows, cols]),
            "bag": spaces.Discrete(5 * rows * cols + 1),
            "lives": spaces.Discrete(3),
        })

    def _generate_mine(self):
        grid = self.np_random.choice(
            [DIRT, ROCK, COAL, GOLD, GAS],
            size=(self.rows, self.cols),
            p=[0.50, 0.15, 0.20, 0.10, 0.05],
        ).astype(np.int8)
        grid[0, :] = EMPTY
        return grid

    def _get_obs(self):
        return {
            "grid": self.grid.copy(),
            "position": np.array(self.position, dtype=np.int64),
            "bag": self.bag,
            "lives": self.lives,
        }

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.grid = self._generate_mine()
        self.position = (0, self.cols // 2)
        self.bag = 0
        self.lives = 2
        self.steps = 0
        return self._get_obs(), {}

    def step(self, action):
        self.steps += 1
        reward = 0.0
        dr, dc = self.MOVES[int(action)]
        r, c = self.position[0] + dr, self.position[1] + dc

        if 0 <= r < self.rows and 0 <= c < self.cols and self.grid[r, c] != ROCK:
            tile = int(self.grid[r, c])
            self.grid[r, c] = EMPTY
            self.position = (r, c)
            if tile == GAS:
                self.lives -= 1
                self.bag = 0
            else:
                self.bag += self.ORE_VALUE.get(tile, 0)

        if self.position[0] == 0:
            reward += self.bag
            self.bag = 0

        terminated = self.lives == 0
        if terminated:
            reward = -10.0
        truncated = not terminated and self.steps >= self.max_steps
        return self._get_obs(), reward, terminated, truncated, {"steps": self.steps}

    def render(self):
        chars = [[" .#c$!"[t] for t in row] for row in self.grid]
        chars[self.position[0]][self.position[1]] = "@"
        return "\n".join("".join(row) for row in chars)
