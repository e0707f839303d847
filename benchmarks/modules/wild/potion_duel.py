import numpy as np
import gymnasium as gym
from gymnasium import spaces

JAB, SWING, POTION = 0, 1, 2
MAX_HP = 10


class CustomEnv(gym.Env):
    """
    Jab: 2 damage. Swing: roll a die, 4+ deals 4 damage, otherwise a miss.
    Potion: once per game, when hurt, heal 4 (up to 10).
    """

    def __init__(self):
        super(CustomEnv, self).__init__()
        self.action_space = spaces.Discrete(3)
        self.observation_space = spaces.Box(0, MAX_HP, shape=(4,), dtype=np.int32)
        self.hp = np.array([MAX_HP, MAX_HP])
        self.potions = np.ones(2, dtype=int)
        self.current_player = 0
        self.done = False

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.hp = np.array([MAX_HP, MAX_HP])
        self.current_player = 0
        self.done = False
        return self.get_obs(), {}

    def get_obs(self):
        return np.concatenate([self.hp, self.potions]).astype(np.int32)

    def valid_moves(self):
        moves = [JAB, SWING]
        if self.potions[self.current_player] > 0 and self.hp[self.current_player] < MAX_HP:
            moves.append(POTION)
        return moves

    def step(self, action):
        if self.done or action not in self.valid_moves():
            self.done = True
            return self.get_obs(), -10, True, False, {}
        me = self.current_player
        opp = 1 - me
        if action == JAB:
            self.hp[opp] -= 2
        elif action == SWING:
            if self.np_random.integers(1, 7) >= 4:
                self.hp[opp] -= 4
        else:
            self.potions[me] -= 1
            self.hp[me] = min(MAX_HP, self.hp[me] + 4)
        if self.hp[opp] <= 0:
            self.hp[opp] = 0
            self.done = True
            return self.get_obs(), 1, True, False, {}
        self.current_player = opp
        return self.get_obs(), 0, False, False, {}
