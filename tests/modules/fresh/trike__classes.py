import math


class Trike:
    """Mutable working copy of a Trike position."""

    SIDE = 6
    DIRS = [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1)]

    def __init__(self, state):
        self.cells = list(state["board"])
        self.player = state["current_player"]

    @staticmethod
    def index(r, c):
        return r * (r + 1) // 2 + c

    @classmethod
    def coords(cls, i):
        r = (math.isqrt(8 * i + 1) - 1) // 2
        return r, i - cls.index(r, 0)

    def inside(self, r, c):
        return 0 <= c <= r < self.SIDE

    @property
    def pawn(self):
        for i, v in enumerate(self.cells):
            if 3 <= v <= 5:
                return i
        raise ValueError("no pawn on the board")

    def moves(self):
        r0, c0 = self.coords(self.pawn)
        found = []
        for dr, dc in self.DIRS:
            r, c = r0 + dr, c0 + dc
            while self.inside(r, c) and self.cells[self.index(r, c)] == 0:
                found.append(self.index(r, c))
                r, c = r + dr, c + dc
        found.sort()
        return found

    def play(self, target):
        source = self.pawn
        self.cells[source] = 6 if self.cells[source] == 5 else self.cells[source] - 2
        self.cells[target] = 2 + self.player
        self.player = 3 - self.player
        return self

    def score(self, player):
        r, c = self.coords(self.pawn)
        return sum(
            1
            for dr, dc in self.DIRS + [(0, 0)]
            if self.inside(r + dr, c + dc) and self.cells[self.index(r + dr, c + dc)] in (player, player + 2)
        )

    def to_dict(self):
        return {"board": self.cells, "current_player": self.player}


def initial_state():
    return {"board": [5 if i == 12 else 0 for i in range(21)], "current_player": 1}


def legal_actions(state):
    return Trike(state).moves()


def apply_action(state, action):
    return Trike(state).play(action).to_dict()


def is_terminal(state):
    return not Trike(state).moves()


def returns(state):
    game = Trike(state)
    if game.moves() or game.score(1) == game.score(2):
        return {1: 0.0, 2: 0.0}
    return {1: 1.0, 2: -1.0} if game.score(1) > game.score(2) else {1: -1.0, 2: 1.0}
