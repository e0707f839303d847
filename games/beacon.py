"""Beacon (arXiv:2607.14169): random play almost never reaches the guesses, and good play always does."""

from dataclasses import dataclass

from cwm.games._game import Game, State, parameter, zero_sum

#: Each of the first four is player 1's index, and player 2's follows it.
STEPS, TYPE, LAST, GUESS, STATUS = 0, 2, 4, 6, 8
WALKING, GUESSING, WON_BY_1, WON_BY_2, DRAWN = range(5)
UNKNOWN = -1


def type_behind_last_move(board: list[int], seat: int) -> int:
    """The type for which that seat's last move was safe."""
    return (board[LAST + seat] + board[STEPS + seat] + 1) % 2


def _mover(board: list[int]) -> int:
    if board[STATUS] == WALKING:
        return 1 if board[STEPS] == board[STEPS + 1] else 2
    if board[GUESS] != UNKNOWN:
        return 2
    return 2 if board[STATUS] == WON_BY_2 else 1


@dataclass(frozen=True)
class Beacon(Game):
    """Walk T safe steps that give away your type, then guess the other's."""

    T: int = parameter(8, low=1, high=1000)

    slots = (
        "steps of 1",
        "steps of 2",
        "type of 1",
        "type of 2",
        "last move of 1",
        "last move of 2",
        "guess of 1",
        "guess of 2",
        "status",
    )

    def initial_state(self) -> State:
        return self.initial_states()[0]

    def initial_states(self) -> list[State]:
        return [
            {"board": [0, 0, first, second, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, WALKING], "current_player": 1}
            for first in range(2)
            for second in range(2)
        ]

    def legal_actions(self, state: State) -> list[int]:
        return [] if self.is_terminal(state) else [0, 1]

    def apply_action(self, state: State, action: int) -> State:
        board, player = list(state["board"]), state["current_player"]
        seat = player - 1
        if board[STATUS] == GUESSING:
            board[GUESS + seat] = action
            if player == 2:
                right_1, right_2 = board[GUESS] == board[TYPE + 1], board[GUESS + 1] == board[TYPE]
                board[STATUS] = DRAWN if right_1 == right_2 else WON_BY_1 if right_1 else WON_BY_2
            return {"board": board, "current_player": 2}
        if action == (board[STEPS + seat] + board[TYPE + seat]) % 2:
            board[STEPS + seat] += 1
            board[LAST + seat] = action
            if board[STEPS] == self.T and board[STEPS + 1] == self.T:
                board[STATUS] = GUESSING
        else:
            board[STATUS] = WON_BY_2 if player == 1 else WON_BY_1
        return {"board": board, "current_player": 3 - player}

    def is_terminal(self, state: State) -> bool:
        return state["board"][STATUS] > GUESSING

    def returns(self, state: State) -> dict[int, float]:
        status = state["board"][STATUS]
        return zero_sum(1 if status == WON_BY_1 else -1 if status == WON_BY_2 else 0)

    def observation(self, state: State, player: int) -> list[int]:
        seen = list(state["board"])
        seen[TYPE + 2 - player] = UNKNOWN
        return seen

    def infer_states(self, seen: list[int], player: int) -> list[State]:
        other = 2 - player
        states: list[State] = []
        for kind in range(2):
            if seen[LAST + other] == UNKNOWN or kind == self.inferred_type(seen, other):
                board = list(seen)
                board[TYPE + other] = kind
                states.append({"board": board, "current_player": _mover(board)})
        return states

    def inferred_type(self, seen: list[int], seat: int) -> int:
        """The type of a seat that has made a safe move."""
        return type_behind_last_move(seen, seat)

    def paragraphs(self) -> list[str]:
        return [
            """
            The board is [steps of player 1, steps of player 2, type of player 1, type of player 2, last move
            of player 1, last move of player 2, guess of player 1, guess of player 2, status]. Each type is 0
            or 1, which makes 4 deals. In all of them the steps are 0, the last moves and guesses -1, and the
            status 0. The status is 0 while walking, 1 while guessing, 2 if player 1 has won, 3 if player 2
            has won and 4 for a draw. At 2, 3 or 4 the game is over: a win pays 1, a loss -1 and a draw 0.
            Until then the legal actions are always 0 and 1.
            """,
            f"""
            While walking, the safe action is (the mover's steps + the mover's type) % 2. It adds 1 to the
            mover's steps and becomes their last move; if both players then have {self.T} steps, the status
            becomes 1. The other action loses: the status becomes a win for the other player, the turn
            passes, and nothing else changes.
            """,
            """
            While guessing, an action is the mover's guess of the other player's type, and is stored as their
            guess. Player 1 guesses first. Player 2's guess ends the game and does not pass the turn, so the
            current player stays 2. If exactly one guess is right, its maker wins; otherwise it is a draw.
            """,
            """
            A player's observation is the board with the other player's type replaced by -1. If the other
            player's last move is -1, the states inferred from it are one for each type. Otherwise there is
            one, with the type for which that move was safe: (their last move - (their steps - 1)) % 2.
            An inferred state has the current player that its board implies. While walking that is player 1
            if the steps are equal, and while guessing player 1 if they have yet to guess; else player 2.
            """,
        ]
