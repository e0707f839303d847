from collections import Counter
from enum import Enum
from typing import List, Optional, Tuple


class Stone(Enum):
    EMPTY = "."
    BLACK = "B"
    WHITE = "W"


class Star:
    """Eight points in a ring (0-7) around a centre (8)."""

    CENTRE = 8

    def __init__(self) -> None:
        self.cells = [Stone.BLACK] * 4 + [Stone.WHITE] * 4 + [Stone.EMPTY]

    @property
    def gap(self) -> int:
        return self.cells.index(Stone.EMPTY)

    @staticmethod
    def neighbours(point: int) -> Tuple[int, int]:
        return (point - 1) % 8, (point + 1) % 8

    def can_move(self, point: int) -> bool:
        if point == self.CENTRE:
            return True
        if self.gap == self.CENTRE:
            return any(self.cells[n] is not self.cells[point] for n in self.neighbours(point))
        return self.gap in self.neighbours(point)

    def slide(self, point: int) -> None:
        gap = self.gap
        self.cells[gap], self.cells[point] = self.cells[point], Stone.EMPTY

    def __str__(self) -> str:
        return "".join(stone.value for stone in self.cells)


class MuTorere:
    """Mu Torere, the Maori blocking game. Black (player 0) moves first.

    An action names the stone to slide into the one empty point. A stone may go
    to the next point on the ring, out of the centre, or into the centre if it
    stands next to an enemy stone. A player who leaves the opponent without a
    move wins (reward 1). The game is drawn when the same position with the same
    player to move occurs for the third time in that game, or after 60 moves.
    """

    COLOURS = (Stone.BLACK, Stone.WHITE)
    MAX_MOVES = 60

    def __init__(self) -> None:
        self.positions: Counter = Counter()
        self.reset()

    def reset(self) -> Tuple[str, int]:
        self.star = Star()
        self.current_player = 0
        self.moves_played = 0
        self.winner: Optional[int] = None
        self.finished = False
        self.positions.clear()
        self.positions[self._position()] += 1
        return self._position()

    def _position(self) -> Tuple[str, int]:
        return str(self.star), self.current_player

    def legal_moves(self) -> List[int]:
        if self.finished:
            return []
        colour = self.COLOURS[self.current_player]
        return [p for p, stone in enumerate(self.star.cells) if stone is colour and self.star.can_move(p)]

    def step(self, action: int) -> Tuple[Tuple[str, int], float, bool]:
        if action not in self.legal_moves():
            raise ValueError(f"Illegal move: {action}")

        mover = self.current_player
        self.star.slide(action)
        self.moves_played += 1
        self.current_player = 1 - mover
        position = self._position()
        self.positions[position] += 1

        if not self.legal_moves():
            self.winner = mover
            self.finished = True
            return position, 1.0, True
        if self.positions[position] >= 3 or self.moves_played >= self.MAX_MOVES:
            self.finished = True
        return position, 0.0, self.finished
