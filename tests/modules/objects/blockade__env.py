"""A Gymnasium environment, wrapped in the functions of the string dialect."""
from copy import deepcopy

import gymnasium as gym
import numpy as np
from gymnasium import spaces

EMPTY, BLOCKED = 0, 3


class CustomEnv(gym.Env):
    """Blockade: race a pawn to the far row. Every cell that a pawn leaves is blocked for good."""

    def __init__(self):
        super().__init__()
        self.action_space = spaces.Discrete(16)
        self.observation_space = spaces.Box(low=0, high=3, shape=(17,), dtype=np.int8)
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.board = np.zeros((4, 4), dtype=np.int8)
        self.board[0, 0] = 1
        self.board[3, 3] = 2
        self.current_player = 1
        self.done = False
        return self._get_obs(), {}

    def _get_obs(self):
        return np.append(self.board.flatten(), self.current_player).astype(np.int8)

    def valid_moves(self):
        if self.done:
            return []
        row, col = np.argwhere(self.board == self.current_player)[0]
        moves = []
        for r in range(max(0, row - 1), min(4, row + 2)):
            for c in range(max(0, col - 1), min(4, col + 2)):
                if self.board[r, c] == EMPTY:
                    moves.append(r * 4 + c)
        return moves

    def step(self, action):
        if action not in self.valid_moves():
            self.done = True
            return self._get_obs(), -10, True, False, {}

        row, col = divmod(action, 4)
        self.board[self.board == self.current_player] = BLOCKED
        self.board[row, col] = self.current_player

        goal_row = 3 if self.current_player == 1 else 0
        if row == goal_row:
            self.done = True
            return self._get_obs(), 1, True, False, {}

        self.current_player = 3 - self.current_player
        if not self.valid_moves():
            self.done = True
            return self._get_obs(), 1, True, False, {}
        return self._get_obs(), 0, False, False, {}

    def render(self):
        return "\n".join(" ".join(".AB#"[cell] for cell in row) for row in self.board)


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
