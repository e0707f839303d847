"""Connect Four."""

from dataclasses import dataclass
from functools import cached_property

from cwm.games._game import Game, State, parameter, zero_sum
from cwm.games._grid import draw_grid, straight_lines


@dataclass(frozen=True)
class Connect4(Game):
    """Drop discs into columns; four in a line win."""

    rows: int = parameter(6, low=1, high=25)
    columns: int = parameter(7, low=1, high=25)

    kernel = "connect4"

    @cached_property
    def lines(self) -> list[tuple[int, ...]]:
        return straight_lines(self.rows, self.columns, 4)

    def score(self, board: list[int]) -> int:
        """1 if player 1 has a line, -1 if player 2 has, else 0."""
        for a, b, c, d in self.lines:
            disc = board[a]
            if disc and board[b] == disc and board[c] == disc and board[d] == disc:
                return 1 if disc == 1 else -1
        return 0

    def initial_state(self) -> State:
        return {"board": [0] * (self.rows * self.columns), "current_player": 1}

    def legal_actions(self, state: State) -> list[int]:
        board = state["board"]
        if self.score(board):
            return []
        return [column for column in range(self.columns) if board[column] == 0]

    def apply_action(self, state: State, action: int) -> State:
        board, player = list(state["board"]), state["current_player"]
        cell = (self.rows - 1) * self.columns + action
        while board[cell]:
            cell -= self.columns
        board[cell] = player
        return {"board": board, "current_player": 3 - player}

    def is_terminal(self, state: State) -> bool:
        return 0 not in state["board"][: self.columns] or self.score(state["board"]) != 0

    def returns(self, state: State) -> dict[int, float]:
        return zero_sum(self.score(state["board"]))

    def paragraphs(self) -> list[str]:
        return [
            f"""
            The board stands upright, with {self.rows} rows and {self.columns} columns. It is stored row by
            row from the top as {self.rows * self.columns} numbers: the cell in row r and column c is at index
            r * {self.columns} + c, where row 0 is the top and row {self.rows - 1} the bottom. A cell holds 0
            if it is empty, else the number of the player whose disc is there.
            """,
            f"""
            An action is a column, from 0 to {self.columns - 1}, that is not full. The mover's disc falls to
            the empty cell of that column that is nearest the bottom.
            """,
            """
            A player with four or more discs next to each other along a row, a column or either diagonal has
            won, even if that fills the board: the game ends, and pays them 1 and the other player -1.
            A full board without such a line ends the game in a draw, which pays 0 to both.
            """,
        ]

    def picture(self, board: list[int]) -> str:
        return draw_grid(board, self.columns, ".XO")
