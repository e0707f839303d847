class PegSolitaire:
    """Triangular 15-hole peg solitaire, top hole empty.

    An action is 15 * from_hole + to_hole. Each jump scores 1, and finishing
    with a single peg scores 10 more.
    """

    def __init__(self):
        self.coords = [(r, c) for r in range(5) for c in range(r + 1)]
        self.index = {rc: i for i, rc in enumerate(self.coords)}
        self.jumps = {}
        for (r, c), i in self.index.items():
            for dr, dc in [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1)]:
                land = (r + 2 * dr, c + 2 * dc)
                if land in self.index:
                    self.jumps[(i, self.index[land])] = self.index[(r + dr, c + dc)]
        self.reset()

    def reset(self):
        self.pegs = [0] + [1] * 14
        return tuple(self.pegs)

    def legal_actions(self):
        acts = []
        for (src, dst), over in self.jumps.items():
            if self.pegs[src] and self.pegs[over] and not self.pegs[dst]:
                acts.append(15 * src + dst)
        return sorted(acts)

    def step(self, action):
        if action not in self.legal_actions():
            raise ValueError("Illegal jump")
        src, dst = divmod(action, 15)
        self.pegs[src] = 0
        self.pegs[self.jumps[(src, dst)]] = 0
        self.pegs[dst] = 1
        done = len(self.legal_actions()) == 0
        reward = 1
        if sum(self.pegs) == 1:
            reward += 10
        return tuple(self.pegs), reward, done, {}
