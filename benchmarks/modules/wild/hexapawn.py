import numpy as np


class Hexapawn:
    # squares 0-8 row by row, action = 9 * from + to
    # player 0 starts on the bottom row and moves up

    def __init__(self):
        self.reset()

    def reset(self):
        self.board = np.array([[2, 2, 2], [0, 0, 0], [1, 1, 1]])
        self.current_player = 0
        self.done = False
        return self.board.copy()

    def legal_actions(self):
        me = self.current_player + 1
        forward = -1 if me == 1 else 1
        actions = []
        for r, c in zip(*np.nonzero(self.board == me)):
            nr = r + forward
            if not 0 <= nr < 3:
                continue
            for nc in (c - 1, c, c + 1):
                if not 0 <= nc < 3:
                    continue
                needed = 0 if nc == c else 3 - me
                if self.board[nr, nc] == needed:
                    actions.append(int(9 * (3 * r + c) + 3 * nr + nc))
        return actions

    def step(self, action):
        assert action in self.legal_actions(), "illegal move"
        mover = self.current_player
        src, dst = divmod(action, 9)
        self.board.flat[src] = 0
        self.board.flat[dst] = mover + 1
        self.current_player = 1 - mover
        promoted = dst // 3 == (0 if mover == 0 else 2)
        rewards = [0, 0]
        if promoted or not self.legal_actions():
            self.done = True
            rewards[mover], rewards[1 - mover] = 1, -1
        return self.board.copy(), rewards, self.done, {}
