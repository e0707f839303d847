DIRECTIONS = [(a, b) for a in (-1, 0, 1) for b in (-1, 0, 1) if a or b]


class Board():
    def __init__(self, n):
        self.n = n
        self.pieces = [[0] * n for _ in range(n)]
        h = n // 2
        self.pieces[h - 1][h] = self.pieces[h][h - 1] = 1
        self.pieces[h - 1][h - 1] = self.pieces[h][h] = -1

    def __getitem__(self, index):
        return self.pieces[index]

    def flips(self, x, y, color):
        found = []
        for dx, dy in DIRECTIONS:
            run, i, j = [], x + dx, y + dy
            while 0 <= i < self.n and 0 <= j < self.n and self[i][j] == -color:
                run.append((i, j))
                i, j = i + dx, j + dy
            if 0 <= i < self.n and 0 <= j < self.n and self[i][j] == color:
                found += run
        return found

    def get_legal_moves(self, color):
        return [(x, y) for x in range(self.n) for y in range(self.n) if self[x][y] == 0 and self.flips(x, y, color)]

    def execute_move(self, move, color):
        for x, y in [move] + self.flips(*move, color):
            self[x][y] = color
