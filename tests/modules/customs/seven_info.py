import gymnasium as gym, numpy as np
class Env(gym.Env):
    action_space = gym.spaces.Discrete(4)
    def reset(self, seed=None, options=None):
        self.stones, self.current_player = 7, 0
        return self.stones, self._obs()
    def _obs(self):
        return {"observation": self.stones, "action_mask": np.array([0 < t <= self.stones for t in range(4)], np.int8)}
    def step(self, action):
        self.stones -= action
        self.current_player = 1 - self.current_player
        return self.stones, int(self.stones <= 0), self.stones <= 0, False, self._obs()
