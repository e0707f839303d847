"""Kuhn poker (Kuhn, 1950)."""

from dataclasses import dataclass
from itertools import permutations

from cwm.games._game import Game, State, sign, zero_sum

CARD_1, CARD_2, SPARE, FIRST, SECOND, THIRD = range(6)
PASS, BET = 0, 1
UNKNOWN = -1
DEALS = tuple(permutations(range(3)))


@dataclass(frozen=True)
class Kuhn(Game):
    """Poker with three cards and at most one bet."""

    slots = ("card of 1", "card of 2", "spare card", "first act", "second act", "third act")

    @property
    def payoff_bounds(self) -> tuple[float, float]:
        return -2.0, 2.0

    def initial_state(self) -> State:
        return {"board": [0, 1, 2, UNKNOWN, UNKNOWN, UNKNOWN], "current_player": 1}

    def initial_states(self) -> list[State]:
        return [{"board": [a, b, c, UNKNOWN, UNKNOWN, UNKNOWN], "current_player": 1} for a, b, c in DEALS]

    def legal_actions(self, state: State) -> list[int]:
        return [] if self.is_terminal(state) else [PASS, BET]

    def apply_action(self, state: State, action: int) -> State:
        board = list(state["board"])
        board[FIRST + self.acts_made(board)] = action
        return {"board": board, "current_player": 3 - state["current_player"]}

    def acts_made(self, board: list[int]) -> int:
        return 3 - board[FIRST:].count(UNKNOWN)

    def is_terminal(self, state: State) -> bool:
        board = state["board"]
        bet_after_check = board[FIRST] == PASS and board[SECOND] == BET
        return board[THIRD if bet_after_check else SECOND] != UNKNOWN

    def returns(self, state: State) -> dict[int, float]:
        if not self.is_terminal(state):
            return zero_sum(0)
        board = state["board"]
        stake_1 = 2 if board[FIRST] == BET or board[THIRD] == BET else 1
        stake_2 = 2 if board[SECOND] == BET else 1
        if stake_1 != stake_2:
            return zero_sum(stake_1 - stake_2)
        return zero_sum(stake_1 * sign(board[CARD_1] - board[CARD_2]))

    def observation(self, state: State, player: int) -> list[int]:
        seen = list(state["board"])
        seen[CARD_2 if player == 1 else CARD_1] = UNKNOWN
        seen[SPARE] = UNKNOWN
        return seen

    def infer_states(self, seen: list[int], player: int) -> list[State]:
        mover = 1 + self.acts_made(seen) % 2
        return [
            {"board": [a, b, c, seen[FIRST], seen[SECOND], seen[THIRD]], "current_player": mover}
            for a, b, c in DEALS
            if (a if player == 1 else b) == seen[player - 1]
        ]

    def paragraphs(self) -> list[str]:
        return [
            """
            The board is [card of player 1, card of player 2, spare card, first act, second act, third act].
            The cards are 0, 1 and 2, and each of their 6 orders is a deal. An act that has not been made
            is -1. Each player has staked 1 chip before the first act.
            """,
            """
            The actions are 0 and 1, and each is written into the first act that is still -1. With no bet to
            answer, 0 checks and 1 bets a chip. Facing a bet, 0 folds and 1 calls. The returns are net chips,
            and the hand ends after these acts:
            """,
            """
            - 0, 0: the higher card wins 1, and the other loses 1.
            - 1, 1 or 0, 1, 1: the higher card wins 2, and the other loses 2.
            - 1, 0: player 2 has folded and loses 1, which player 1 wins.
            - 0, 1, 0: player 1 has folded and loses 1, which player 2 wins.
            """,
            """
            A player's observation is the board with the other player's card and the spare card replaced by
            -1. The states inferred from it are the two ways to put the unseen cards in those places. In
            both, player 1 is to move if an even number of acts has been made, and otherwise player 2.
            """,
        ]
