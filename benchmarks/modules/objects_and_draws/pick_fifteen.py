from itertools import combinations
from typing import List, Optional

import gymnasium as gym
import numpy as np
from gymnasium import spaces


class CustomEnv(gym.Env):
    """Claim the numbers 1-9 in turn. Any three of yours summing to 15 win."""

    def __init__(self) -> None:
        super().__init__()
        self.action_space = spaces.Discrete(9)
        self.observation_space = spaces.Box(-1.0, 1.0, shape=(9,), dtype=np.float32)
        self.reset()

    def reset(self, seed: Optional[int] = None, options: Optional[dict] = None):
        super().reset(seed=seed)
        self.pool = set(range(1, 10))
        self.hands = {1: [], -1: []}
        self.current_player = 1
        self.done = False
        return self._encode(), {}

    def _encode(self) -> np.ndarray:
        obs = np.zeros(9, dtype=np.float32)
        for player, hand in self.hands.items():
            for number in hand:
                obs[number - 1] = player
        return obs

    def valid_moves(self) -> List[int]:
        return sorted(n - 1 for n in self.pool)

    def _finish(self, reward: float):
        self.done = True
        return self._encode(), reward, True, False, {}

    def step(self, action: int):
        number = int(action) + 1
        if self.done or number not in self.pool:
            return self._finish(-10.0)

        self.pool.remove(number)
        hand = self.hands[self.current_player]
        hand.append(number)

        if any(sum(trio) == 15 for trio in combinations(hand, 3)):
            return self._finish(1.0)
        if not self.pool:
            return self._finish(0.0)

        self.current_player *= -1
        return self._encode(), 0.0, False, False, {}

    def render(self) -> str:
        return f"Pool: {sorted(self.pool)}\nP1: {self.hands[1]}\nP2: {self.hands[-1]}"
