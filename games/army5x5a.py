"""A small chess-like game, in the layout of arXiv:2607.14169."""

from dataclasses import dataclass
from functools import cached_property

from cwm.games._game import Game, State, parameter, zero_sum
from cwm.games._grid import draw_grid

SIDE = 5
SQUARES = SIDE * SIDE
#: The index of the count of plies, which follows the squares.
PLIES = SQUARES
PASS = SQUARES * SQUARES
#: Player 1's pieces are 1 to 3, and player 2's are 4 to 6.
GENERAL_1, GENERAL_2 = 1, 4
OWNER = (0, 1, 1, 1, 2, 2, 2)
#: The (row, column) steps of player 1's pieces, in the order of their numbers.
STEPS = {
    "general": ((1, 0), (-1, 0), (0, 1), (0, -1), (0, 2), (0, -2)),
    "infantry": ((1, 0), (2, 0), (1, -1), (1, 1), (-1, 0)),
    "cavalry": ((0, 3), (1, 2), (2, 1), (3, 0)),
}


def _landings(square: int, steps: tuple[tuple[int, int], ...], forward: int) -> list[int]:
    reached = [(square // SIDE + forward * down, square % SIDE + right) for down, right in steps]
    return sorted(row * SIDE + column for row, column in reached if 0 <= row < SIDE and 0 <= column < SIDE)


@dataclass(frozen=True)
class Army(Game):
    """Jumping armies on a 5 by 5 board; take the general before the cap, or draw."""

    cap: int = parameter(100, low=1, high=5000)

    kernel = "army"
    #: `score_at_cap`, as the kernel is told it.
    material_decides = False

    @cached_property
    def jumps(self) -> list[list[list[int]]]:
        """By piece and square, the squares within its reach, ascending."""
        nowhere: list[list[int]] = [[] for _ in range(SQUARES)]
        return [nowhere] + [
            [_landings(square, steps, forward) for square in range(SQUARES)]
            for forward in (1, -1)
            for steps in STEPS.values()
        ]

    def score_at_cap(self, board: list[int]) -> int:
        """What player 1 is paid when the plies run out with both generals standing."""
        return 0

    def initial_state(self) -> State:
        return {"board": [3, 2, 1, 2, 3] + [0] * 15 + [6, 5, 4, 5, 6] + [0], "current_player": 1}

    def legal_actions(self, state: State) -> list[int]:
        if self.is_terminal(state):
            return []
        board, player = state["board"], state["current_player"]
        actions = []
        for origin in range(SQUARES):
            if OWNER[board[origin]] == player:
                for landing in self.jumps[board[origin]][origin]:
                    if OWNER[board[landing]] != player:
                        actions.append(origin * SQUARES + landing)
        return actions if actions else [PASS]

    def apply_action(self, state: State, action: int) -> State:
        board = list(state["board"])
        if action != PASS:
            origin, landing = divmod(action, SQUARES)
            board[landing] = board[origin]
            board[origin] = 0
        board[PLIES] += 1
        return {"board": board, "current_player": 3 - state["current_player"]}

    def is_terminal(self, state: State) -> bool:
        squares = state["board"][:SQUARES]
        return state["board"][PLIES] >= self.cap or GENERAL_1 not in squares or GENERAL_2 not in squares

    def returns(self, state: State) -> dict[int, float]:
        squares = state["board"][:SQUARES]
        if GENERAL_1 not in squares:
            return zero_sum(-1)
        if GENERAL_2 not in squares:
            return zero_sum(1)
        return zero_sum(self.score_at_cap(squares) if state["board"][PLIES] >= self.cap else 0)

    def paragraphs(self) -> list[str]:
        return [
            """
            The board is 26 numbers. The first 25 are the squares of a 5 by 5 grid: row r and column c, with
            row 0 at the top, are at index r * 5 + c. Index 25 counts the plies played, and every action adds
            1 to it. An empty square holds 0. Player 1 has a general (1), infantry (2) and cavalry (3), and
            starts on row 0. Player 2 has a general (4), infantry (5) and cavalry (6), and starts on row 4.
            """,
            """
            A move takes one of the mover's pieces by one of its (row, column) steps, jumping over whatever
            lies between. These are player 1's steps. For player 2, negate the row step and keep the column
            step as it is.
            """,
            "\n".join(f"- {piece}: {', '.join(map(str, steps))}" for piece, steps in STEPS.items()),
            """
            The piece must land on the grid, on an empty square or on an enemy piece, which is then removed.
            The action is origin * 25 + landing, both as indices. A player without any move, and only such a
            player, has the single action 625, a pass, which leaves the squares as they are.
            """,
            """
            Taking the enemy general ends the game, and pays the taker 1 and the other player -1. That holds
            on the last ply as on any other.
            """,
            f"Otherwise the game ends when the count of plies reaches {self.cap}. {self.rule_at_cap()}",
        ]

    def rule_at_cap(self) -> str:
        """`score_at_cap` in words."""
        return "It is then a draw, which pays 0 to both."

    def picture(self, board: list[int]) -> str:
        return f"{draw_grid(board[:SQUARES], SIDE, '.GICgic')}\nply {board[PLIES]!r} of {self.cap}"
