class Claim:
    action_space = 3

    def reset(self):
        self.taken, self.scores, self.current_player = [0, 0, 0], [0, 0], 0
        return tuple(self.taken)

    def step(self, box):
        if box and self.taken[box]:
            return tuple(self.taken), [0, 0], False
        self.taken[box], me = 1, self.current_player
        if box != 0:  # box 0 gives another turn
            self.current_player = 1 - self.current_player
        paid = [0, 0]
        paid[me] = (1, 2, 2)[box]
        return tuple(self.taken), paid, all(self.taken)
