class Pawns:
    def __init__(self):
        self.reset()

    def view(self):
        return [[(s in self.men[0]) + 2 * (s in self.men[1]) for s in range(r, r + 3)] for r in (0, 3, 6)]

    def reset(self):
        self.men, self.current_player = [{6, 7, 8}, {0, 1, 2}], 0
        return self.view()

    def legal_actions(self):
        p = self.current_player
        own, foe = self.men[p], self.men[1 - p]
        return [9 * a + b for a in sorted(own) for b in range(9)
                if b // 3 - a // 3 == 2 * p - 1 and b not in own and abs(a % 3 - b % 3) == (b in foe)]

    def step(self, action):
        if action not in self.legal_actions():
            raise ValueError(action)
        p, b = self.current_player, action % 9
        self.men[p] ^= {action // 9, b}
        self.men[1 - p].discard(b)
        self.current_player = 1 - p
        over = b not in (3, 4, 5) or not self.legal_actions()
        return self.view(), [1 - 2 * p, 2 * p - 1] if over else [0, 0], over, {}
