"""Tic-tac-toe with a hidden cell."""

from dataclasses import dataclass

from cwm.games._game import State
from cwm.games.tictactoe import TicTacToe

CENTRE = 4


@dataclass(frozen=True)
class MaskedTicTacToe(TicTacToe):
    """Tic-tac-toe in which nobody sees the centre cell."""

    def initial_states(self) -> list[State]:
        return [self.initial_state()]

    def observation(self, state: State, player: int) -> list[int]:
        seen = list(state["board"])
        seen[CENTRE] = -1
        return seen

    def infer_states(self, seen: list[int], player: int) -> list[State]:
        states: list[State] = []
        for mark in range(3):
            board = list(seen)
            board[CENTRE] = mark
            lead = board.count(1) - board.count(2)
            if 0 <= lead <= 1:
                states.append({"board": board, "current_player": 1 + lead})
        return states

    def paragraphs(self) -> list[str]:
        return [
            *super().paragraphs(),
            """
            There is one deal, the empty board. A player's observation is the board with index 4, the centre,
            replaced by -1, for both players and at all times. The legal actions and the end of the game go
            by the true board.
            """,
            """
            To infer states from an observation, try 0, 1 and 2 in the centre, and go by the counts of marks
            alone. A board with as many 1s as 2s is kept, with player 1 to move. A board with exactly one
            more 1 than 2s is kept, with player 2 to move. Any other is dropped.
            """,
        ]
