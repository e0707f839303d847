import numpy as np
import gymnasium as gym
from gymnasium import spaces


class CustomEnv(gym.Env):
    """Factor Duel, played with the numbers 1 to 24.

    On your turn claim a free number that has at least one free proper divisor.
    You score the number. Your opponent takes all its free proper divisors and
    scores their sum. Claiming a perfect square scores 3 extra points.
    When no number can be claimed the higher score wins; the last mover wins a tie.
    The last mover gets 1 for a win and -1 for a loss. An illegal move gives -10
    and ends the game. Action i claims the number i + 1.
    """

    def __init__(self):
        super(CustomEnv, self).__init__()
        self.N = 24
        self.action_space = spaces.Discrete(self.N)
        # Owner of each number, then my score and the opponent's score
        self.observation_space = spaces.Box(low=0, high=400, shape=(self.N + 2,), dtype=np.int32)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.board = np.zeros(self.N, dtype=np.int32)
        self.scores = {1: 0, 2: 0}
        self.current_player = 1
        self.done = False
        return self._get_observation(), {}  # Return observation and info

    def step(self, action):
        if self.done or action not in self.valid_moves():
            self.done = True
            return self._get_observation(), -10, True, False, {"error": "Invalid move"}

        number = int(action) + 1
        opponent = 2 if self.current_player == 1 else 1

        # Claim the number
        self.board[action] = self.current_player
        self.scores[self.current_player] += number
        if int(number ** 0.5) ** 2 == number:
            self.scores[self.current_player] += 3

        # Opponent collects the divisors
        for d in self._free_divisors(number):
            self.board[d - 1] = opponent
            self.scores[opponent] += d

        # Check for the end of the game
        if len(self.valid_moves()) == 0:
            self.done = True
            if self.scores[self.current_player] >= self.scores[opponent]:
                return self._get_observation(), 1, True, False, {"winner": self.current_player}
            else:
                return self._get_observation(), -1, True, False, {"winner": opponent}

        self.current_player = opponent
        return self._get_observation(), 0, False, False, {}

    def _free_divisors(self, number):
        return [d for d in range(1, number) if number % d == 0 and self.board[d - 1] == 0]

    def _is_prime(self, n):
        if n < 2:
            return False
        return all(n % i for i in range(2, int(n ** 0.5) + 1))

    def valid_moves(self):
        return [i for i in range(self.N) if self.board[i] == 0 and self._free_divisors(i + 1)]

    def _get_observation(self):
        scores = [self.scores[self.current_player], self.scores[3 - self.current_player]]
        return np.concatenate([self.board, scores]).astype(np.int32)

    def render(self):
        free = [str(i + 1) for i in range(self.N) if self.board[i] == 0]
        text = "Free numbers: " + ", ".join(free) + "\n"
        text += f"Player 1: {self.scores[1]}, Player 2: {self.scores[2]}\n"
        text += f"Player {self.current_player} to move"
        return text
