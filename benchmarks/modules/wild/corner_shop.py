import numpy as np
import gymnasium as gym
from gymnasium import spaces


class InventoryEnv(gym.Env):
    """Run a shop for a week: order in the morning, sell during the day."""

    CAPACITY = 6
    MAX_DEMAND = 4
    PRICE = 5
    UNIT_COST = 2
    DELIVERY_FEE = 1
    HOLDING_COST = 1
    DAYS = 7

    def __init__(self):
        super().__init__()
        self.action_space = spaces.Discrete(4)
        self.observation_space = spaces.MultiDiscrete([self.CAPACITY + 1, self.DAYS + 1])

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.stock = 2
        self.day = 0
        return np.array([self.stock, self.day]), {}

    def step(self, action):
        ordered = min(int(action), self.CAPACITY - self.stock)
        cost = ordered * self.UNIT_COST
        if ordered > 0:
            cost += self.DELIVERY_FEE
        self.stock += ordered

        demand = int(self.np_random.integers(0, self.MAX_DEMAND))
        sold = min(demand, self.stock)
        self.stock -= sold
        cost += self.stock * self.HOLDING_COST

        self.day += 1
        reward = float(sold * self.PRICE - cost)
        terminated = self.day >= self.DAYS
        return np.array([self.stock, self.day]), reward, terminated, False, {"sold": sold}
