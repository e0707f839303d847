import numpy as np


class Environment:
    """World model for the 4x12 cliff walk."""

    def __init__(self):
        self.shape = (4, 12)
        self.start = 36
        self.goal = 47
        self.cliff = np.zeros(self.shape, dtype=bool)
        self.cliff[3, 1:-1] = True
        self.deltas = {
            0: np.array([-1, 0]),  # up
            1: np.array([0, 1]),   # right
            2: np.array([1, 0]),   # down
            3: np.array([0, -1]),  # left
        }
        self.state = self.start

    def set_state(self, state):
        """Put the walker on the given cell index."""
        self.state = int(state)

    def step(self, action):
        """Returns (next_state, reward, done)."""
        if int(action) not in self.deltas:
            raise ValueError("Invalid action")

        pos = np.array(np.unravel_index(self.state, self.shape))
        pos = pos + self.deltas[int(action)]
        pos = np.clip(pos, [0, 0], [3, 11])

        if self.cliff[pos[0], pos[1]]:
            # falling sends you back, the episode goes on
            self.state = self.start
            return self.state, -100.0, False

        self.state = int(pos[0] * 12 + pos[1])
        done = self.state == self.goal
        return self.state, -1.0, done
