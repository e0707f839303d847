import numpy as np
import gymnasium as gym
from gymnasium import spaces


class LightsOutEnv(gym.Env):
    """3x3 Lights Out from a fixed start. Each press costs 1, solving pays 10 on top."""

    def __init__(self, max_presses=12):
        self.n = 3
        self.max_presses = max_presses
        self.action_space = spaces.Discrete(self.n ** 2)
        self.observation_space = spaces.MultiBinary(self.n ** 2)
        self.lights = None

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.lights = np.array([[1, 1, 0],
                                [1, 0, 1],
                                [0, 1, 1]], dtype=np.int8)
        self.presses = 0
        return self.lights.flatten(), {}

    def step(self, action):
        r, c = divmod(int(action), self.n)
        for dr, dc in [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]:
            rr, cc = r + dr, c + dc
            if 0 <= rr < self.n and 0 <= cc < self.n:
                self.lights[rr, cc] ^= 1
        self.presses += 1

        solved = not self.lights.any()
        reward = -1.0
        if solved:
            reward += 10.0
        done = solved or self.presses >= self.max_presses
        return self.lights.flatten(), reward, done, False, {"solved": solved}

    def render(self):
        for row in self.lights:
            print(" ".join("#" if x else "." for x in row))
