from dataclasses import dataclass

import gymnasium as gym
from gymnasium.spaces import Discrete


@dataclass(frozen=True)
class Config:
    goal: int = 12
    max_stake: int = 3
    p_heads: float = 0.4


class GamblerEnv(gym.Env):
    """The gambler's problem.

    Capital starts at 4, 5 or 6. Action a stakes a + 1, cut down to what you
    have and to what you still need. Reaching the goal pays 1.
    """

    def __init__(self, config=None):
        self.cfg = config or Config()
        self.observation_space = Discrete(self.cfg.goal + 1)
        self.action_space = Discrete(self.cfg.max_stake)
        self.capital = None

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.capital = int(self.np_random.integers(4, 7))
        return self.capital, {}

    def step(self, action):
        if self.capital is None:
            raise RuntimeError("Call reset() first")
        stake = min(int(action) + 1, self.capital, self.cfg.goal - self.capital)
        if self.np_random.random() < self.cfg.p_heads:
            self.capital += stake
        else:
            self.capital -= stake
        won = self.capital == self.cfg.goal
        return self.capital, float(won), won or self.capital == 0, False, {"stake": stake}

    def render(self):
        print("$" * self.capital)


if __name__ == "__main__":
    env = GamblerEnv()
    env.reset(seed=0)
    done = False
    while not done:
        _, reward, done, _, _ = env.step(env.action_space.sample())
        env.render()
