"""The m,n,k game."""

from dataclasses import dataclass
from functools import cached_property

from cwm.contract.errors import CwmError
from cwm.games._game import Game, State, parameter, zero_sum
from cwm.games._grid import draw_grid, straight_lines


@dataclass(frozen=True)
class Mnk(Game):
    """Mark the cells of an m by n board in turn; k in a line win."""

    m: int = parameter(6, low=1, high=25)
    n: int = parameter(6, low=1, high=25)
    k: int = parameter(4, low=1, high=25)

    kernel = "mnk"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.k > max(self.m, self.n):
            raise CwmError(f"{self.name}: no line of {self.k} fits on {self.m} by {self.n} cells; lower k")

    @cached_property
    def lines(self) -> list[tuple[int, ...]]:
        return straight_lines(self.m, self.n, self.k)

    def score(self, board: list[int]) -> int:
        """1 if player 1 has a line, -1 if player 2 has, else 0."""
        for line in self.lines:
            mark = board[line[0]]
            if mark and board[line[-1]] == mark and all(board[cell] == mark for cell in line):
                return 1 if mark == 1 else -1
        return 0

    def initial_state(self) -> State:
        return {"board": [0] * (self.m * self.n), "current_player": 1}

    def legal_actions(self, state: State) -> list[int]:
        board = state["board"]
        if self.score(board):
            return []
        return [cell for cell in range(len(board)) if board[cell] == 0]

    def apply_action(self, state: State, action: int) -> State:
        board, player = list(state["board"]), state["current_player"]
        board[action] = player
        return {"board": board, "current_player": 3 - player}

    def is_terminal(self, state: State) -> bool:
        return 0 not in state["board"] or self.score(state["board"]) != 0

    def returns(self, state: State) -> dict[int, float]:
        return zero_sum(self.score(state["board"]))

    def paragraphs(self) -> list[str]:
        return [
            f"""
            The board has {self.m} rows and {self.n} columns, stored row by row as {self.m * self.n} numbers:
            the cell in row r and column c, both counted from 0, is at index r * {self.n} + c. A cell holds 0
            if it is empty, else the number of the player who marked it.
            """,
            "An action is the index of any empty cell, and puts the mover's number there.",
            f"""
            A player with {self.k} or more marks next to each other along a row, a column or either diagonal
            has won, even if that fills the board: the game ends, and pays them 1 and the other player -1.
            A full board without such a line ends the game in a draw, which pays 0 to both.
            """,
        ]

    def picture(self, board: list[int]) -> str:
        return draw_grid(board, self.n, ".XO")
