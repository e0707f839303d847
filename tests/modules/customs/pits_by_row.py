import gymnasium as gym
class Maze(gym.Env):
    def __init__(self):
        self.action_space = gym.spaces.Discrete(4)
        self.observation_space = gym.spaces.Discrete(9)
    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.r = self.c = 0
        return {"row": 0, "col": 0}, {}
    def step(self, action):
        dr, dc = [(0, -1), (1, 0), (0, 1), (-1, 0)][action]
        self.r, self.c = min(max(self.r + dr, 0), 2), min(max(self.c + dc, 0), 2)
        square = 3 * self.r + self.c
        reward = 0
        if square == 8:
            reward = 1
        if square == 4:
            reward = -1
        return {"row": self.r, "col": self.r}, reward, square in (4, 8), False, {}
