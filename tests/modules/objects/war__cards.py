"""Each player is dealt three cards, and they play tricks. The higher card takes a trick."""
from collections import deque
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple, Optional


class Suit(Enum):
    HEARTS = "h"
    SPADES = "s"


@dataclass(frozen=True, order=True)
class Card:
    rank: int
    suit: Suit = field(compare=False)

    def __str__(self):
        return f"{self.rank}{self.suit.value}"


class Play(NamedTuple):
    seat: int
    card: Card


DECK = [Card(rank, suit) for rank in range(2, 6) for suit in Suit]


class Player:
    __slots__ = ("hand", "tricks")

    def __init__(self, hand=(), tricks=0):
        self.hand, self.tricks = list(hand), tricks

    def clone(self):
        return Player(self.hand, self.tricks)


@dataclass(frozen=True)
class Table:
    players: tuple
    stock: tuple = tuple(DECK)
    lead: Optional[Play] = None
    turn: int = 0
    recent: deque = field(default_factory=deque)

    @property
    def dealing(self):
        return len(self.stock) > 2


def get_initial_state():
    return {"table": Table((Player(), Player()))}


def get_current_player(state):
    table = state["table"]
    if table.dealing:
        return -1
    return table.turn if any(player.hand for player in table.players) else -4


def get_legal_actions(state):
    table = state["table"]
    return [str(card) for card in (table.stock if table.dealing else table.players[table.turn].hand)]


def apply_action(state, action):
    table = state["table"]
    players = tuple(player.clone() for player in table.players)
    if table.dealing:
        card = next(card for card in table.stock if str(card) == action)
        players[len(table.stock) % 2].hand.append(card)
        stock = tuple(other for other in table.stock if str(other) != action)
        return {"table": replace(table, players=players, stock=stock)}
    hand = players[table.turn].hand
    card = hand.pop([str(card) for card in hand].index(action))
    recent = table.recent.copy()
    recent.append(card.rank)
    if len(recent) > 3:
        recent.popleft()
    if table.lead is None:
        return {"table": replace(table, players=players, lead=Play(table.turn, card), turn=1 - table.turn, recent=recent)}
    winner = table.turn if card > table.lead.card else table.lead.seat
    players[winner].tricks += 1
    return {"table": replace(table, players=players, lead=None, turn=winner, recent=recent)}


def get_rewards(state):
    first, second = (player.tricks for player in state["table"].players)
    return [first - second, second - first] if get_current_player(state) == -4 else [0, 0]


def get_observations(state):
    return [[[str(card) for card in player.hand] for player in state["table"].players]] * 2


def get_player_name(player):
    return {-1: "chance", -4: "terminal"}.get(player, f"Player {player}")
