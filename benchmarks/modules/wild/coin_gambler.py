import gymnasium as gym
import numpy as np
from gymnasium import spaces


class GamblerEnv(gym.Env):
    """Start with 6 chips and try to reach 16 within 20 flips.

    Action a stakes a + 1 chips (cut down to what you hold). Heads comes up 40% of the time.
    """

    def __init__(self, p_heads=0.4, goal=16, max_flips=20):
        super().__init__()
        self.p_heads = p_heads
        self.goal = goal
        self.max_flips = max_flips
        self.action_space = spaces.Discrete(4)
        self.observation_space = spaces.Discrete(goal + 1)
        self.capital = 6
        self.flips = 0

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.capital = 6
        self.flips = 0
        return self.capital, {}

    def step(self, action):
        assert self.action_space.contains(action), f"bad action {action}"
        stake = min(int(action) + 1, self.capital)
        heads = self.np_random.random() < self.p_heads
        self.capital += stake if heads else -stake
        self.capital = int(np.clip(self.capital, 0, self.goal))
        self.flips += 1

        reward = 0.0
        terminated = self.flips >= self.max_flips
        if self.capital == self.goal:
            reward, terminated = 1.0, True
        elif self.capital == 0:
            reward, terminated = -1.0, True
        return self.capital, reward, terminated, False, {"heads": heads}
