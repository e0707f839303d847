import gymnasium as gym
from gymnasium import spaces
import numpy as np


class GolfSolitaireEnv(gym.Env):
    """
    Golf Solitaire with streak scoring.

    7 columns of 5 face-up cards, one waste card and a face-down stock of 16.
    Actions 0-6 move the last card of a column to the waste. It must be one rank
    above or below the waste card (no wrapping, nothing goes on a King).
    Action 7 turns a stock card onto the waste.

    The n-th card played in a row scores n. Drawing resets the streak.
    An impossible action scores -1 and changes nothing. Clearing the tableau gives
    +50. The game ends when the tableau is clear or no action is possible, and is
    truncated after 120 steps. Each episode starts with a new deal and no streak.
    """

    metadata = {"render_modes": ["human"]}

    def __init__(self):
        super(GolfSolitaireEnv, self).__init__()
        self.action_space = spaces.Discrete(8)
        # 35 tableau slots + waste + stock size + streak
        self.observation_space = spaces.Box(low=0, high=35, shape=(38,), dtype=np.int32)
        self.max_steps = 120
        self.columns = []
        self.stock = []
        self.waste = []
        self.streak = 0
        self.num_steps = 0

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        deck = [rank for rank in range(1, 14) for _ in range(4)]
        self.np_random.shuffle(deck)
        self.columns = [[deck.pop() for _ in range(5)] for _ in range(7)]
        self.waste = [deck.pop()]
        self.stock = deck
        self.streak = 0
        self.num_steps = 0
        return self._observe(), {"action_mask": self.action_mask()}

    def _can_play(self, col):
        if len(self.columns[col]) == 0:
            return False
        top = self.waste[-1]
        if top == 13:
            return False
        return abs(self.columns[col][-1] - top) == 1

    def action_mask(self):
        mask = [self._can_play(i) for i in range(7)]
        mask.append(len(self.stock) > 0)
        return np.array(mask, dtype=np.int8)

    def _observe(self):
        obs = []
        for col in self.columns:
            obs.extend(col + [0] * (5 - len(col)))
        obs.extend([self.waste[-1], len(self.stock), self.streak])
        return np.array(obs, dtype=np.int32)

    def step(self, action):
        self.num_steps += 1
        terminated = False

        if action == 7 and self.stock:
            # Draw from the stock
            self.waste.append(self.stock.pop())
            self.streak = 0
            reward = 0
        elif action < 7 and self._can_play(action):
            # Play from the tableau
            self.waste.append(self.columns[action].pop())
            self.streak += 1
            reward = self.streak
        else:
            reward = -1

        if all(len(col) == 0 for col in self.columns):
            reward += 50
            terminated = True
        elif not self.action_mask().any():
            terminated = True

        truncated = self.num_steps >= self.max_steps and not terminated
        return self._observe(), reward, terminated, truncated, {"action_mask": self.action_mask()}

    def render(self):
        names = {1: "A", 11: "J", 12: "Q", 13: "K"}
        for i, col in enumerate(self.columns):
            print(f"{i}: " + " ".join(names.get(c, str(c)) for c in col))
        print(f"Waste: {self.waste[-1]}  Stock: {len(self.stock)}  Streak: {self.streak}")
