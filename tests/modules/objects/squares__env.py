"""A Gymnasium environment, wrapped in the functions of the string dialect."""
from copy import deepcopy

import gymnasium as gym
import numpy as np
from gymnasium import spaces


class CustomEnv(gym.Env):
    """Squares: place stones on a 5 by 5 board, and be the first to fill a 2 by 2 block or a whole line."""

    def __init__(self):
        super().__init__()
        self.size = 5
        self.action_space = spaces.Discrete(self.size * self.size)
        self.observation_space = spaces.Box(low=-1, high=1, shape=(self.size, self.size), dtype=np.int8)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.board = np.zeros((self.size, self.size), dtype=np.int8)
        self.current_player = 1
        self.done = False
        return self.board.copy(), {}

    def valid_moves(self):
        return [] if self.done else np.flatnonzero(self.board == 0).tolist()

    def _has_won(self):
        mine = self.board == self.current_player
        if np.any(np.all(mine, axis=0)) or np.any(np.all(mine, axis=1)):
            return True
        return any(mine[r:r + 2, c:c + 2].all() for r, c in np.ndindex(self.size - 1, self.size - 1))

    def step(self, action):
        if action not in self.valid_moves():
            self.done = True
            return self.board.copy(), -10, True, False, {}
        self.board[action // self.size, action % self.size] = self.current_player
        if self._has_won():
            self.done = True
            return self.board.copy(), 1, True, False, {}
        if np.count_nonzero(self.board) == self.board.size:
            self.done = True
            return self.board.copy(), 0, True, False, {}
        self.current_player *= -1
        return self.board.copy(), 0, False, False, {}

    def render(self):
        symbols = {0: ".", 1: "X", -1: "O"}
        return "\n".join(" ".join(symbols[cell] for cell in row) for row in self.board)


FIRST = CustomEnv()
SHARED = frozenset({"action_space", "observation_space"})


def copy_of(env):
    made = object.__new__(type(env))
    for name, value in vars(env).items():
        setattr(made, name, value if name in SHARED else deepcopy(value))
    return made


def get_initial_state():
    env = copy_of(FIRST)
    env.reset()
    return {"env": env, "mover": 0, "reward": 0, "over": False}


def apply_action(state, action):
    env = copy_of(state["env"])
    observation, reward, done, truncated, info = env.step(int(action))
    mover = state["mover"] if done else 1 - state["mover"]
    return {"env": env, "mover": mover, "reward": reward, "over": done or truncated}


def get_current_player(state):
    return -4 if state["over"] else state["mover"]


def get_legal_actions(state):
    env = state["env"]
    return [str(move) for move in env.valid_moves() if env.action_space.contains(move)]


def get_rewards(state):
    return [state["reward"] if seat == state["mover"] else -state["reward"] for seat in range(2)]


def get_observations(state):
    return [state["env"].board.tolist()] * 2


def get_player_name(player):
    return str(player)
