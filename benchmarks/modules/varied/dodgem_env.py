import copy
import numpy as np
import gymnasium as gym
from gymnasium import spaces


class CustomEnv(gym.Env):
    """
    Dodgem on a 4x4 board.

    Player 1 has three cars in the left column and drives right. Player 2 has three
    cars in the bottom row and drives up. The bottom-left corner starts empty.
    A car moves one square forward or sideways to an empty square, and can leave
    the board only by driving forward over the far edge. You win (reward 1) by
    getting all your cars off. If you leave your opponent with no move you lose
    (reward -1). The game is a draw after 60 moves in total.
    An illegal move gives -10 and ends the game.
    Action = square * 3 + (0 forward, 1 veer left, 2 veer right).
    """

    def __init__(self):
        super().__init__()
        self.size = 4
        self.action_space = spaces.Discrete(48)
        self.observation_space = spaces.Box(low=0, high=2, shape=(4, 4), dtype=np.int8)
        self.deltas = {
            "player_1": {0: (0, 1), 1: (-1, 0), 2: (1, 0)},
            "player_2": {0: (-1, 0), 1: (0, -1), 2: (0, 1)},
        }
        self.reset()

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.board = np.zeros((4, 4), dtype=np.int8)
        self.board[0:3, 0] = 1
        self.board[3, 1:4] = 2
        self.current_player = 1
        self.move_count = 0
        self.done = False
        return copy.deepcopy(self.board), {}

    def valid_moves(self):
        moves = []
        for row in range(self.size):
            for col in range(self.size):
                if self.board[row][col] == self.current_player:
                    for kind in range(3):
                        dr, dc = self.deltas[f"player_{self.current_player}"][kind]
                        new_row = row + dr
                        new_col = col + dc
                        if new_row >= 0 and new_row < self.size and new_col >= 0 and new_col < self.size:
                            if self.board[new_row][new_col] == 0:
                                moves.append((row * self.size + col) * 3 + kind)
                        elif kind == 0:
                            moves.append((row * self.size + col) * 3 + kind)
        return moves

    def step(self, action):
        if self.done:
            return copy.deepcopy(self.board), 0, True, False, {}
        if action not in self.valid_moves():
            self.done = True
            return copy.deepcopy(self.board), -10, True, False, {}

        square = action // 3
        row = square // self.size
        col = square % self.size
        dr, dc = self.deltas[f"player_{self.current_player}"][action % 3]
        self.board[row][col] = 0
        if 0 <= row + dr < self.size and 0 <= col + dc < self.size:
            self.board[row + dr][col + dc] = self.current_player
        self.move_count += 1

        if np.sum(self.board == self.current_player) == 0:
            self.done = True
            return copy.deepcopy(self.board), 1, True, False, {}

        self.current_player = 3 - self.current_player
        if len(self.valid_moves()) == 0:
            self.done = True
            return copy.deepcopy(self.board), -1, True, False, {}

        if self.move_count >= 60:
            self.done = True
            return copy.deepcopy(self.board), 0, True, False, {}

        return copy.deepcopy(self.board), 0, False, False, {}

    def render(self):
        for row in self.board:
            print(" ".join([".", ">", "^"][cell] for cell in row))
        print(f"Player {self.current_player}'s turn")
