import gymnasium as gym
from gymnasium import spaces
import numpy as np

ROLL = 0
HOLD = 1


class CustomEnv(gym.Env):
    """Pig to 30. You must roll before holding; reaching 30 wins at once."""

    def __init__(self, target=30):
        super().__init__()
        self.target = target
        self.action_space = spaces.Discrete(2)
        # my score, opponent score, turn total
        self.observation_space = spaces.Box(0, target + 6, shape=(3,), dtype=np.int32)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.scores = np.zeros(2, dtype=np.int32)
        self.turn_total = 0
        self.current_player = 0
        self.game_over = False
        return self._observe(), {}

    def _observe(self):
        me = self.current_player
        return np.array([self.scores[me], self.scores[1 - me], self.turn_total], dtype=np.int32)

    def _end_turn(self):
        self.turn_total = 0
        self.current_player = 1 - self.current_player

    def valid_moves(self):
        if self.game_over:
            return []
        return [ROLL, HOLD] if self.turn_total > 0 else [ROLL]

    def step(self, action):
        if action not in self.valid_moves():
            self.game_over = True
            return self._observe(), -10.0, True, False, {}

        if action == HOLD:
            self.scores[self.current_player] += self.turn_total
            self._end_turn()
            return self._observe(), 0.0, False, False, {}

        die = int(self.np_random.integers(1, 6))
        if die == 1:
            self._end_turn()
        else:
            self.turn_total += die
            if self.scores[self.current_player] + self.turn_total >= self.target:
                self.game_over = True
                return self._observe(), 1.0, True, False, {"roll": die}
        return self._observe(), 0.0, False, False, {"roll": die}

    def render(self):
        return f"Scores {self.scores.tolist()}, turn total {self.turn_total}"
