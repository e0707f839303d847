import random
import gymnasium as gym
from gymnasium import spaces

CARDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10]


def hand_value(hand):
    total = sum(hand)
    if 1 in hand and total + 10 <= 21:
        return total + 10, True
    return total, False


def is_natural(hand):
    return len(hand) == 2 and hand_value(hand)[0] == 21


class BlackjackEnv(gym.Env):
    """Infinite deck blackjack. 0 = stick, 1 = hit."""

    def __init__(self):
        self.action_space = spaces.Discrete(2)
        self.observation_space = spaces.Tuple(
            (spaces.Discrete(32), spaces.Discrete(11), spaces.Discrete(2)))
        self.rng = random.Random()

    def _draw(self):
        return self.rng.choice(CARDS)

    def _obs(self):
        total, soft = hand_value(self.player)
        return (total, self.dealer[0], int(soft))

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        if seed is not None:
            self.rng = random.Random(seed)
        self.dealer = [self._draw(), self._draw()]
        self.player = [self._draw(), self._draw()]
        return self._obs(), {}

    def step(self, action):
        if action == 1:
            self.player.append(self._draw())
            if hand_value(self.player)[0] > 21:
                return self._obs(), -1.0, True, False, {}
            return self._obs(), 0.0, False, False, {}

        d, soft = hand_value(self.dealer)
        while d < 17 or (d == 17 and soft):
            self.dealer.append(self._draw())
            d, soft = hand_value(self.dealer)
        p = hand_value(self.player)[0]
        if is_natural(self.player) and not is_natural(self.dealer):
            reward = 1.0
        elif d > 21 or p > d:
            reward = 1.0
        elif p == d:
            reward = 0.0
        else:
            reward = -1.0
        return self._obs(), reward, True, False, {}
