class Claim:
    action_space = 3

    def reset(self):
        self.taken, self.scores, self.current_player = [0, 0, 0], [0, 0], 0
        return tuple(self.taken)

    def step(self, box):
        if box and self.taken[box]:
            return tuple(self.taken), [0, 0], False
        self.taken[box] = 1
        self.scores[self.current_player] += (1, 2, 2)[box]
        if box != 0:  # box 0 gives another turn
            self.current_player = 1 - self.current_player
        if all(self.taken):
            lead = self.scores[0] - self.scores[1]
            return tuple(self.taken), [lead, -lead], True
        return tuple(self.taken), [0, 0], False
