import gymnasium as gym
import numpy as np


class CustomEnv(gym.Env):
    # Kayles with 11 pins. Whoever knocks down the last pin wins.
    # Actions 0-10 : knock down pin i
    # Actions 11-20: knock down pins (i - 11) and (i - 10)

    NUM_PINS = 11

    def __init__(self):
        self.action_space = gym.spaces.Discrete(2 * self.NUM_PINS - 1)
        self.observation_space = gym.spaces.MultiBinary(self.NUM_PINS)
        self.pins = None
        self.current_player = None
        self.done = False

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.pins = np.ones(self.NUM_PINS, dtype=np.int8)
        self.current_player = 1
        self.done = False
        return self.pins.copy(), {}

    def _decode(self, action):
        if action < self.NUM_PINS:
            return [action]
        left = action - self.NUM_PINS
        return [left, left + 1]

    def valid_moves(self):
        return [a for a in range(self.action_space.n) if self.pins[self._decode(a)].all()]

    def step(self, action):
        reward = 0
        if action not in self.valid_moves():
            reward = -10
            self.done = True
        else:
            self.pins[self._decode(action)] = 0
            if not self.pins.any():
                reward = 1
                self.done = True
            self.current_player = -self.current_player
        return self.pins.copy(), reward, self.done, False, {}

    def render(self):
        print("".join("I" if p else "_" for p in self.pins))


if __name__ == "__main__":
    env = CustomEnv()
    env.reset()
    while not env.done:
        env.step(np.random.choice(env.valid_moves()))
        env.render()
