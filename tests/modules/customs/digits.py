import gymnasium as gym
class Env(gym.Env):
    """Pick three digits; the last scores a point for each earlier one that it equals."""
    action_space = gym.spaces.Discrete(3)
    observation_space = gym.spaces.MultiDiscrete([4, 4])
    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.picks = []
        return self._obs(), {}
    def _obs(self):
        return tuple((self.picks + [3, 3])[:2])
    def step(self, action):
        if len(self.picks) < 2:
            self.picks.append(action)
            return self._obs(), 0, False, False, {}
        reward = self.picks.count(action)
        return self._obs(), reward, True, False, {}
