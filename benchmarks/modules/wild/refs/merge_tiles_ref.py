import random
import gymnasium as gym
import numpy as np

ROWS = [(0, 1, 2), (3, 4, 5), (6, 7, 8)]
COLS = list(zip(*ROWS))
LANES = [ROWS, COLS, [r[::-1] for r in ROWS], [c[::-1] for c in COLS]]


def push(cells, way):
    after, points = [0] * 9, 0
    for lane in LANES[way]:
        queue = [cells[i] for i in lane if cells[i]]
        for i in lane:
            if queue:
                after[i] = queue.pop(0)
                if queue and queue[0] == after[i]:
                    after[i] += queue.pop(0)
                    points += after[i]
    return after, points


class Tiles(gym.Env):
    def __init__(self):
        self.action_space = gym.spaces.Discrete(4)
        self.observation_space = gym.spaces.Box(0, 1024, (3, 3), np.int64)

    def add(self):
        spot = random.choice([i for i in range(9) if not self.cells[i]])
        self.cells[spot] = random.choice([2] * 9 + [4])

    def reset(self, seed=None, options=None):
        if seed is not None:
            random.seed(seed)
        self.cells, self.left = [0] * 9, 25
        self.add()
        self.add()
        return np.reshape(self.cells, (3, 3)), {}

    def step(self, action):
        before = self.cells
        self.cells, points = push(before, action)
        if self.cells != before:
            self.add()
        self.left -= 1
        alive = self.left and any(push(self.cells, w)[0] != self.cells for w in range(4))
        return np.reshape(self.cells, (3, 3)), float(points), not alive, False, {}
