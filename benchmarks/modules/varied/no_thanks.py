"""No Thanks! for two players.

The cards 3-22 are shuffled and five are removed unseen. Each player has seven
chips. Player 0 starts. Facing the top card, a player either pays a chip onto it
(only with a chip in hand), passing the turn, or takes it with all its chips and
then decides first on the next card. When the cards run out, a player's penalty
is the sum of the lowest card of each of their runs of consecutive cards, minus
their chips. The reward is the opponent's penalty minus one's own.
Taken cards are public; the order of the deck and the removed cards are hidden.
"""
import random
from dataclasses import dataclass, field
from typing import Any, Dict, List, Optional, Set

LOWEST, HIGHEST = 3, 22
REMOVED = 5
START_CHIPS = 7


@dataclass
class Seat:
    chips: int = START_CHIPS
    cards: Set[int] = field(default_factory=set)

    def penalty(self) -> int:
        run_starts = [c for c in self.cards if c - 1 not in self.cards]
        return sum(run_starts) - self.chips


@dataclass
class Table:
    deck: List[int]
    seats: List[Seat]
    face_up: Optional[int] = None
    pot: int = 0
    turn: int = 0

    def clone(self) -> "Table":
        seats = [Seat(s.chips, set(s.cards)) for s in self.seats]
        return Table(list(self.deck), seats, self.face_up, self.pot, self.turn)

    def flip(self) -> None:
        self.face_up = self.deck.pop() if self.deck else None


def get_initial_state() -> Table:
    cards = list(range(LOWEST, HIGHEST + 1))
    random.shuffle(cards)
    table = Table(deck=cards[REMOVED:], seats=[Seat(), Seat()])
    table.flip()
    return table


def apply_action(state: Table, action: str) -> Table:
    if action not in get_legal_actions(state):
        raise ValueError(f"{action!r} is not legal here")
    table = state.clone()
    seat = table.seats[table.turn]
    if action == "no_thanks":
        seat.chips -= 1
        table.pot += 1
        table.turn = 1 - table.turn
    else:
        seat.cards.add(table.face_up)
        seat.chips += table.pot
        table.pot = 0
        table.flip()
    return table


def get_current_player(state: Table) -> int:
    return -4 if state.face_up is None else state.turn


def get_player_name(player: int) -> str:
    return "terminal" if player == -4 else f"player_{player}"


def get_rewards(state: Table) -> List[float]:
    if state.face_up is not None:
        return [0.0, 0.0]
    first, second = (seat.penalty() for seat in state.seats)
    return [float(second - first), float(first - second)]


def get_legal_actions(state: Table) -> List[str]:
    if state.face_up is None:
        return []
    if state.seats[state.turn].chips > 0:
        return ["take", "no_thanks"]
    return ["take"]


def _observe(state: Table, player: int) -> Dict[str, Any]:
    return {
        "face_up": state.face_up,
        "pot": state.pot,
        "my_chips": state.seats[player].chips,
        "cards": [sorted(seat.cards) for seat in state.seats],
        "remaining": len(state.deck),
        "turn": state.turn,
    }


def get_observations(state: Table) -> List[Dict[str, Any]]:
    return [_observe(state, player) for player in range(2)]
