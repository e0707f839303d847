"""Trike, by Alek Erickson, in the layout of arXiv:2607.14169: a fixed start, and no pie rule."""

from dataclasses import dataclass
from functools import cached_property

from cwm.games._game import Game, State, parameter, sign, zero_sum
from cwm.games._grid import draw_row

EMPTY, DISC_1, DISC_2, PAWN_1, PAWN_2, PAWN_AT_START, LEFT_START = range(7)
DIRECTIONS = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1))
#: By a cell's value, what it adds to player 1's lead.
LEAD = (0, 1, -1, 1, -1, 0, 0)


def _index(row: int, column: int) -> int:
    return row * (row + 1) // 2 + column


@dataclass(frozen=True)
class Trike(Game):
    """Slide a shared pawn over a triangle, leaving discs; the discs around its last cell decide."""

    side: int = parameter(6, low=2, high=30)

    @cached_property
    def start(self) -> int:
        row = 2 * self.side // 3
        return _index(row, row // 2)

    @cached_property
    def rays(self) -> list[list[list[int]]]:
        """By cell, the cells in each direction that has any, nearest first."""
        return [self._rays_from(row, column) for row in range(self.side) for column in range(row + 1)]

    def _rays_from(self, row: int, column: int) -> list[list[int]]:
        rays = [
            [
                _index(row + down * step, column + right * step)
                for step in range(1, self.side)
                if 0 <= column + right * step <= row + down * step < self.side
            ]
            for down, right in DIRECTIONS
        ]
        return [ray for ray in rays if ray]

    def pawn(self, board: list[int]) -> int:
        for cell in range(len(board)):
            if PAWN_1 <= board[cell] <= PAWN_AT_START:
                return cell
        raise ValueError("the board has no pawn")

    def initial_state(self) -> State:
        board = [EMPTY] * len(self.rays)
        board[self.start] = PAWN_AT_START
        return {"board": board, "current_player": 1}

    def legal_actions(self, state: State) -> list[int]:
        board = state["board"]
        stops = []
        for ray in self.rays[self.pawn(board)]:
            for cell in ray:
                if board[cell] != EMPTY:
                    break
                stops.append(cell)
        return sorted(stops)

    def apply_action(self, state: State, action: int) -> State:
        board, player = list(state["board"]), state["current_player"]
        left = self.pawn(board)
        board[left] = LEFT_START if board[left] == PAWN_AT_START else board[left] - PAWN_1 + DISC_1
        board[action] = PAWN_1 if player == 1 else PAWN_2
        return {"board": board, "current_player": 3 - player}

    def is_terminal(self, state: State) -> bool:
        board = state["board"]
        return all(board[ray[0]] != EMPTY for ray in self.rays[self.pawn(board)])

    def returns(self, state: State) -> dict[int, float]:
        if not self.is_terminal(state):
            return zero_sum(0)
        board = state["board"]
        pawn = self.pawn(board)
        return zero_sum(sign(LEAD[board[pawn]] + sum(LEAD[board[ray[0]]] for ray in self.rays[pawn])))

    def paragraphs(self) -> list[str]:
        return [
            f"""
            The board is a triangle of {self.side} rows, stored as {len(self.rays)} numbers. Row r, counted
            from 0 at the top, has the columns 0 to r, and cell (r, c) is at index r * (r + 1) // 2 + c.
            The players share one pawn, which starts at index {self.start}. A cell holds:
            """,
            """
            - 0 if it is empty;
            - 1 or 2 for a disc of that player;
            - 3 for a disc of player 1 with the pawn on it, and 4 for the same of player 2;
            - 5 for the pawn on its start cell, where there is no disc;
            - 6 for the start cell after the pawn has left. It is not empty, and belongs to nobody.
            """,
            f"""
            The mover slides the pawn one or more cells in one of six (row, column) directions:
            {", ".join(map(str, DIRECTIONS))}.
            Every cell that it crosses or stops on must be on the board and empty. The action is the index
            where it stops. That cell becomes 3 if player 1 moved and 4 if player 2 did. The cell that it
            left turns from 3 into 1, from 4 into 2, or from 5 into 6. The cells between stay empty.
            """,
            """
            The game ends when the pawn cannot move. Then count each player's discs on the pawn's own cell
            and on the cells one step from it in the six directions. Whoever has more is paid 1, and the
            other -1. Equal counts are a draw, which pays 0 to both.
            """,
        ]

    def picture(self, board: list[int]) -> str:
        return "\n".join(
            " " * (self.side - 1 - row) + draw_row(board[_index(row, 0) : _index(row + 1, 0)], ".xoXO*#")
            for row in range(self.side)
        )
