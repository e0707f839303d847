"""Leduc hold'em (Southey and others, 2005)."""

from dataclasses import dataclass
from itertools import permutations

from cwm.games._game import Game, State, parameter, sign, zero_sum

CARD_1, CARD_2, TABLE, ROUND, CHIPS_1, CHIPS_2, RAISES, ACTS, STATUS = range(9)
FOLD, CALL, RAISE = range(3)
IN_PLAY, FOLDED, SHOWN_DOWN = range(3)
UNKNOWN = -1
DEALS = tuple(permutations(range(6), 3))
#: By round, what a raise adds to the other player's chips.
RAISE_BY = (2, 4)


def _strength(card: int, table: int) -> int:
    """Pairs come above the three ranks."""
    return 3 if card // 2 == table // 2 else card // 2


@dataclass(frozen=True)
class Leduc(Game):
    """Poker with six cards, a table card and two rounds of betting."""

    raises: int = parameter(2, low=0, high=20)

    slots = (
        "card of 1",
        "card of 2",
        "table card",
        "round",
        "chips of 1",
        "chips of 2",
        "raises this round",
        "actions this round",
        "status",
    )

    @property
    def payoff_bounds(self) -> tuple[float, float]:
        stake = 1.0 + self.raises * sum(RAISE_BY)
        return -stake, stake

    def initial_state(self) -> State:
        return {"board": [0, 1, 2, 0, 1, 1, 0, 0, IN_PLAY], "current_player": 1}

    def initial_states(self) -> list[State]:
        return [{"board": [a, b, c, 0, 1, 1, 0, 0, IN_PLAY], "current_player": 1} for a, b, c in DEALS]

    def legal_actions(self, state: State) -> list[int]:
        if self.is_terminal(state):
            return []
        board, seat = state["board"], state["current_player"] - 1
        actions = [FOLD, CALL] if board[CHIPS_1 + seat] < board[CHIPS_2 - seat] else [CALL]
        if board[RAISES] < self.raises:
            actions.append(RAISE)
        return actions

    def apply_action(self, state: State, action: int) -> State:
        board, seat = list(state["board"]), state["current_player"] - 1
        own, other = CHIPS_1 + seat, CHIPS_2 - seat
        board[ACTS] += 1
        if action == FOLD:
            board[STATUS] = FOLDED
        elif action == RAISE:
            board[own] = board[other] + RAISE_BY[board[ROUND]]
            board[RAISES] += 1
        elif board[ACTS] > 1:
            board[own] = board[other]
            if board[ROUND] == 0:
                board[ROUND], board[RAISES], board[ACTS] = 1, 0, 0
                return {"board": board, "current_player": 1}
            board[STATUS] = SHOWN_DOWN
        return {"board": board, "current_player": 3 - state["current_player"]}

    def is_terminal(self, state: State) -> bool:
        return state["board"][STATUS] != IN_PLAY

    def returns(self, state: State) -> dict[int, float]:
        board = state["board"]
        if board[STATUS] == IN_PLAY:
            return zero_sum(0)
        if board[STATUS] == FOLDED:
            return zero_sum(board[CHIPS_2] if state["current_player"] == 1 else -board[CHIPS_1])
        lead = _strength(board[CARD_1], board[TABLE]) - _strength(board[CARD_2], board[TABLE])
        return zero_sum(sign(lead) * board[CHIPS_1])

    def observation(self, state: State, player: int) -> list[int]:
        seen = list(state["board"])
        seen[CARD_2 if player == 1 else CARD_1] = UNKNOWN
        if seen[ROUND] == 0:
            seen[TABLE] = UNKNOWN
        return seen

    def infer_states(self, seen: list[int], player: int) -> list[State]:
        states: list[State] = []
        for a, b, table in DEALS:
            if (a if player == 1 else b) == seen[player - 1] and (seen[ROUND] == 0 or table == seen[TABLE]):
                board = list(seen)
                board[CARD_1], board[CARD_2], board[TABLE] = a, b, table
                states.append({"board": board, "current_player": 1 + seen[ACTS] % 2})
        return states

    def paragraphs(self) -> list[str]:
        return [
            """
            The board is [card of player 1, card of player 2, table card, round, chips staked by player 1,
            chips staked by player 2, raises in this round, actions in this round, status]. The cards are 0
            to 5, and a card's rank is card // 2. A deal is any 3 different cards in any order, 120 deals in
            all, followed by 0, 1, 1, 0, 0, 0. The rounds are 0 and 1. The status is 0 during play, 1 after
            a fold and 2 after a showdown, and the hand is over once it is not 0.
            """,
            "Every action first adds 1 to the actions in this round. Then:",
            f"""
            - 0 folds, and is legal only if the mover has staked less than the other player. It sets the
              status to 1. The turn passes as usual, so the current player is the winner.
            - 1 checks or calls, and is always legal. The mover's stake becomes the other player's. Unless it
              is the first action of the round, it closes the round.
            - 2 raises, and is legal only if the raises in this round are fewer than {self.raises}. It adds 1
              to them, and the mover's stake becomes the other player's plus 2 in round 0, or plus 4 in
              round 1.
            """,
            """
            Closing round 0 sets the round to 1 and the raises and actions in this round to 0, and makes
            player 1 the current player, whoever closed it. Closing round 1 sets the status to 2, leaves the
            round and its counts as they are, and passes the turn as usual. In that showdown a card of the
            table card's rank wins; if neither has it, the higher rank wins; equal ranks pay 0 to both.
            After a fold or a showdown the loser's return is minus their own stake, and the winner's is plus
            that same amount.
            """,
            """
            A player's observation is the board with the other player's card replaced by -1, and in round 0
            the table card too. The states inferred from it are all the ways to put different unseen cards in
            those places. In each, player 1 is to move if the actions in this round are an even number, and
            otherwise player 2.
            """,
        ]
