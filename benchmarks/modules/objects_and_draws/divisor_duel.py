import numpy as np
import gymnasium as gym
from gymnasium import spaces


class CustomEnv(gym.Env):
    """
    Divisor Duel.

    The shared number starts at 36. On your turn subtract one of its proper
    divisors, but not the one your opponent has just used. A player who leaves
    the opponent without a move wins. Action i subtracts i + 1.
    """

    metadata = {"render_modes": ["human"]}

    def __init__(self):
        super(CustomEnv, self).__init__()
        self.starting_number = 36
        self.action_space = spaces.Discrete(18)
        self.observation_space = spaces.Box(low=0, high=36, shape=(2,), dtype=np.int32)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.number = self.starting_number
        self.last_divisor = 0
        self.current_player = 1  # Player 1 or Player 2
        self.done = False
        return self._get_obs(), {}

    def _get_obs(self):
        return np.array([self.number, self.last_divisor], dtype=np.int32)

    def valid_moves(self):
        moves = []
        for d in range(1, self.number):
            if self.number % d == 0 and d != self.last_divisor:
                moves.append(d - 1)
        return moves

    def step(self, action):
        if self.done:
            return self._get_obs(), 0, True, False, {}

        if action not in self.valid_moves():
            self.done = True
            return self._get_obs(), -10, True, False, {"error": "Invalid move"}

        self.last_divisor = int(action) + 1
        self.number -= self.last_divisor

        # The opponent is stuck, so the mover wins
        if len(self.valid_moves()) == 0:
            self.done = True
            return self._get_obs(), 1, True, False, {"winner": self.current_player}

        self.current_player = 2 if self.current_player == 1 else 1
        return self._get_obs(), 0, False, False, {}

    def render(self):
        print(f"Number: {self.number} | Player {self.current_player} to move")
