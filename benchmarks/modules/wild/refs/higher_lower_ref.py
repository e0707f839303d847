import gymnasium as gym


class HiLo(gym.Env):
    def __init__(self):
        self.action_space = gym.spaces.Discrete(2)
        self.observation_space = gym.spaces.Tuple([gym.spaces.Discrete(7)] * 3)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.pack = [1, 1, 2, 2, 3, 3, 4, 4, 5, 5]
        self.np_random.shuffle(self.pack)
        self.i = self.run = 0
        return (self.pack[0], 0, 0), {}

    def step(self, action):
        self.i += 1
        edge = (self.pack[self.i] - self.pack[self.i - 1]) * (1 if action else -1)
        pay = 0
        if edge:
            self.run = self.run + 1 if edge > 0 else 0
            pay = self.run or -1
        return (self.pack[self.i], self.run, self.i), pay, self.i == 6, False, {}
