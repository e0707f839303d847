"""Border Stones, a small Schotten Totten.

The 32 cards are 1-8 in four colours. Chance deals four to each player,
alternately. Starting with player 0, players take turns to put a card on their
side of one of five stones (three at most a side), then draw while the deck
lasts. Hands are private. When both sides of a stone are full it goes to the
better formation: colour run > three of a kind > colour > run > anything else;
then to the higher sum; then to whoever filled their side first.
Three stones win (+1/-1).
"""
from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple, Optional

HAND_SIZE = 4
NUM_STONES = 5


class Card(NamedTuple):
    colour: str
    value: int

    def __str__(self):
        return f"{self.colour}{self.value}"

    @classmethod
    def parse(cls, text):
        return cls(text[0], int(text[1:]))


class Formation(IntEnum):
    HOST = 0
    RUN = 1
    COLOUR = 2
    TRIPLE = 3
    COLOUR_RUN = 4


def strength(cards):
    values = sorted(c.value for c in cards)
    flush = len({c.colour for c in cards}) == 1
    run = values[0] + 1 == values[1] and values[1] + 1 == values[2]
    if flush and run:
        kind = Formation.COLOUR_RUN
    elif values[0] == values[2]:
        kind = Formation.TRIPLE
    elif flush:
        kind = Formation.COLOUR
    elif run:
        kind = Formation.RUN
    else:
        kind = Formation.HOST
    return kind, sum(values)


def _put(items, index, value):
    return items[:index] + (value,) + items[index + 1:]


@dataclass(frozen=True)
class Stone:
    sides: tuple = ((), ())
    owner: Optional[int] = None

    def play(self, player, card):
        sides = _put(self.sides, player, self.sides[player] + (card,))
        if any(len(side) < 3 for side in sides):
            return Stone(sides)
        mine, theirs = strength(sides[player]), strength(sides[1 - player])
        return Stone(sides, player if mine > theirs else 1 - player)


@dataclass(frozen=True)
class GameState:
    deck: frozenset
    hands: tuple = ((), ())
    stones: tuple = (Stone(),) * NUM_STONES
    draws: tuple = (0, 1) * HAND_SIZE
    turn: int = 0

    @property
    def winner(self):
        for player in (0, 1):
            if sum(stone.owner == player for stone in self.stones) >= 3:
                return player
        return None


def get_initial_state():
    return GameState(frozenset(Card(c, v) for c in "RGBY" for v in range(1, 9)))


def get_current_player(state):
    if state.winner is not None:
        return -4
    return -1 if state.draws else state.turn


def get_player_name(player):
    return {-1: "chance", -4: "terminal"}.get(player, f"clan_{player}")


def get_legal_actions(state):
    player = get_current_player(state)
    if player == -4:
        return []
    if player == -1:
        return [f"deal {card}" for card in sorted(state.deck)]
    return [
        f"play {card} {i}"
        for card in state.hands[player]
        for i, stone in enumerate(state.stones)
        if len(stone.sides[player]) < 3
    ]


def apply_action(state, action):
    verb, name, *rest = action.split()
    card = Card.parse(name)
    if verb == "deal":
        who = state.draws[0]
        hand = tuple(sorted(state.hands[who] + (card,)))
        return replace(state, deck=state.deck - {card}, draws=state.draws[1:],
                       hands=_put(state.hands, who, hand))
    who, index = state.turn, int(rest[0])
    hand = tuple(c for c in state.hands[who] if c != card)
    return replace(
        state,
        hands=_put(state.hands, who, hand),
        stones=_put(state.stones, index, state.stones[index].play(who, card)),
        draws=(who,) if state.deck else (),
        turn=1 - who,
    )


def get_rewards(state):
    if state.winner is None:
        return [0.0, 0.0]
    return [1.0 if p == state.winner else -1.0 for p in (0, 1)]


def get_observations(state):
    table = [[[str(c) for c in side] for side in s.sides] for s in state.stones]
    return [
        {
            "hand": [str(c) for c in state.hands[p]],
            "table": table,
            "owners": [s.owner for s in state.stones],
            "deck": len(state.deck),
        }
        for p in (0, 1)
    ]
