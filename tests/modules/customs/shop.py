import gymnasium as gym

class Shop(gym.Env):
    observation_space = gym.spaces.Discrete(10)

    def reset(self, seed=None, options=None):
        self.coins, self.day = 3, 0
        self.action_space = gym.spaces.Discrete(self.coins + 1)
        return self.coins, {}

    def step(self, price):
        self.coins, self.day = self.coins - price, self.day + 1
        self.action_space = gym.spaces.Discrete(max(self.coins, 0) + 1)
        return self.coins, price * price, self.day == 2, False, {}
