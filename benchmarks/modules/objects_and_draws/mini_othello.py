import copy

EMPTY = -1
DIRECTIONS = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]


class MiniOthello:
    """Othello on 4x4. Moves are (row, col); a player with no move is skipped."""

    def __init__(self):
        self.n = 4
        self.reset()

    def reset(self):
        self.board = [[EMPTY] * self.n for _ in range(self.n)]
        self.board[1][2] = self.board[2][1] = 0
        self.board[1][1] = self.board[2][2] = 1
        self.current_player = 0
        self.game_over = False
        self.winner = None
        return copy.deepcopy(self.board)

    def _flips(self, row, col, player):
        if self.board[row][col] != EMPTY:
            return []
        flips = []
        for dr, dc in DIRECTIONS:
            r, c, run = row + dr, col + dc, []
            while 0 <= r < self.n and 0 <= c < self.n:
                if self.board[r][c] != 1 - player:
                    if self.board[r][c] == player:
                        flips += run
                    break
                run.append((r, c))
                r, c = r + dr, c + dc
        return flips

    def get_legal_moves(self, player=None):
        if player is None:
            player = self.current_player
        return [(r, c) for r in range(self.n) for c in range(self.n) if self._flips(r, c, player)]

    def step(self, move):
        player = self.current_player
        flips = self._flips(move[0], move[1], player)
        if not flips:
            raise ValueError("A move must flip at least one disc")
        for r, c in flips + [move]:
            self.board[r][c] = player

        if self.get_legal_moves(1 - player):
            self.current_player = 1 - player
        elif not self.get_legal_moves(player):
            self.game_over = True
            black, white = (sum(row.count(p) for row in self.board) for p in (0, 1))
            if black != white:
                self.winner = 0 if black > white else 1
        return copy.deepcopy(self.board), self.game_over, self.winner
