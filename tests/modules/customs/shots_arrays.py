import gymnasium as gym
class Env(gym.Env):
    """Two shots at a 2x2 grid. A repeated shot costs 1, and a hit pays 1."""
    action_space = gym.spaces.MultiDiscrete([2, 2])
    observation_space = gym.spaces.Discrete(3)
    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.shots = []
        return 0, {}
    def step(self, action):
        row, col = action
        reward = -1 if action in self.shots else int(row == 1 and col == 1)
        self.shots.append(action)
        return len(self.shots), reward, len(self.shots) == 2, False, {}
