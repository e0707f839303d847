import gymnasium as gym, numpy as np
class Env(gym.Env):
    action_space = gym.spaces.Discrete(4)
    observation_space = gym.spaces.Discrete(8)
    def reset(self, seed=None, options=None):
        self.stones, self.current_player = 7, 0
        return self.stones, {}
    def step(self, action):
        if not 1 <= action <= min(3, self.stones):
            self.message = "Illegal move."
            return self.stones, -1, False, False, {}
        self.stones -= action
        self.current_player = 1 - self.current_player
        return self.stones, int(self.stones == 0), self.stones == 0, False, {}
