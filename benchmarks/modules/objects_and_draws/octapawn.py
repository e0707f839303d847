class Octapawn:
    """Pawns on a 4x4 board. Reach the far rank or leave the other side stuck.

    Moves look like 'a1a2'. White (player 0) starts on rank 1.
    """

    FILES = "abcd"

    def __init__(self):
        self.reset()

    def reset(self):
        self.grid = [list("WWWW"), list("...."), list("...."), list("BBBB")]
        self.current_player = 0
        self.done = False
        self.winner = None
        return str(self)

    def _name(self, r, c):
        return f"{self.FILES[c]}{r + 1}"

    def _square(self, name):
        return int(name[1]) - 1, self.FILES.index(name[0])

    def legal_moves(self):
        if self.done:
            return []
        own, enemy, forward = ("W", "B", 1) if self.current_player == 0 else ("B", "W", -1)
        moves = []
        for r in range(4):
            for c in range(4):
                if self.grid[r][c] != own:
                    continue
                for dc, needed in ((0, "."), (-1, enemy), (1, enemy)):
                    if 0 <= c + dc < 4 and self.grid[r + forward][c + dc] == needed:
                        moves.append(self._name(r, c) + self._name(r + forward, c + dc))
        return moves

    def step(self, move):
        if move not in self.legal_moves():
            raise ValueError(f"illegal move {move!r}")
        (r0, c0), (r1, c1) = self._square(move[:2]), self._square(move[2:])
        self.grid[r1][c1], self.grid[r0][c0] = self.grid[r0][c0], "."
        mover = self.current_player
        self.current_player = 1 - mover
        if r1 in (0, 3) or not self.legal_moves():
            self.done = True
            self.winner = mover
        return str(self), (1 if self.done else 0), self.done, {"winner": self.winner}

    def __str__(self):
        return "\n".join("".join(row) for row in reversed(self.grid))
