import numpy as np, gymnasium as gym
from gymnasium import spaces
class GridWorldEnv(gym.Env):
    def __init__(self, size=5):
        self.size = size
        self._agent_location = np.array([-1, -1], dtype=np.int32)
        self._target_location = np.array([-1, -1], dtype=np.int32)
        self.observation_space = spaces.Dict({"agent": spaces.Box(0, size - 1, shape=(2,), dtype=int)})
        self.action_space = spaces.MultiDiscrete([4, 2])
        self._action_to_direction = {0: np.array([1, 0]), 1: np.array([0, 1]), 2: np.array([-1, 0]), 3: np.array([0, -1])}
    def _get_obs(self): return {"agent": self._agent_location, "target": self._target_location}
    def _get_info(self): return {"distance": np.linalg.norm(self._agent_location - self._target_location, ord=1)}
    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self._agent_location = self.np_random.integers(0, self.size, size=2, dtype=int)
        self._target_location = np.array([4, 4]); self.t = 0
        return self._get_obs(), self._get_info()
    def step(self, action):
        d, k = action
        if self.np_random.uniform() < 0.1: d = self.action_space.sample()[0] if False else self.np_random.choice(4)
        self._agent_location = np.clip(self._agent_location + self._action_to_direction[int(d)] * (k + 1), 0, self.size - 1)
        self.t += 1
        won = np.array_equal(self._agent_location, self._target_location)
        return self._get_obs(), 1 if won else -0.01, won, self.t > 50, self._get_info()
