import gymnasium as gym
import numpy as np


class CliffWalkingEnv(gym.Env):
    """4x12 grid world. Falling off the cliff costs 100 and returns you to the start."""

    MOVES = {
        0: np.array([-1, 0]),  # up
        1: np.array([0, 1]),   # right
        2: np.array([1, 0]),   # down
        3: np.array([0, -1]),  # left
    }

    def __init__(self):
        super().__init__()
        self.shape = (4, 12)
        self.start = (3, 0)
        self.goal = (3, 11)
        self.cliff = {(3, c) for c in range(1, 11)}
        self.observation_space = gym.spaces.Discrete(48)
        self.action_space = gym.spaces.Discrete(4)
        self.agent_pos = self.start

    def _get_obs(self):
        return int(np.ravel_multi_index(self.agent_pos, self.shape))

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.agent_pos = self.start
        return self._get_obs(), {"prob": 1.0}

    def step(self, action):
        assert self.action_space.contains(action), f"bad action {action}"
        target = np.clip(self.agent_pos + self.MOVES[int(action)], 0, [3, 11])
        self.agent_pos = tuple(target.tolist())

        reward = -1
        if self.agent_pos in self.cliff:
            reward = -100
            self.agent_pos = self.start

        terminated = self.agent_pos == self.goal
        return self._get_obs(), reward, terminated, False, {"prob": 1.0}

    def render(self):
        grid = np.full(self.shape, "o")
        grid[3, 1:11] = "C"
        grid[self.goal] = "T"
        grid[self.agent_pos] = "x"
        print("\n".join(" ".join(row) for row in grid))
