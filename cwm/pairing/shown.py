"""The names that players are shown on both sides, such as the "K" of their card. No term may swap those."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from cwm.contract.cursor import Cursor
from cwm.contract.errors import ModuleFault
from cwm.contract.rules import CHANCE, Rules, State
from cwm.contract.values import frozen, leaves
from cwm.pairing.names import meaning, words_in

#: The positions after a deal among which each player's first turn is looked for.
_NEAREST = 60
#: Fewer numbers than this are flags, and no names.
FEWEST_NUMBERS = 3
_MOST_WORDS = 100

#: What one part of an observation holds at each of some turns.
Column = tuple[Hashable, ...]


def pair_by_sight(module: Rules, mine: list[State], game: Rules, true: list[State]) -> list[int] | None:
    """For each of the game's deals, the module's that shows its players the same names, if that settles it."""
    if len(mine) != len(true) or not all(rules.observes and not rules.layout for rules in (module, game)):
        return None
    with suppress(ModuleFault):
        seats = zip(_first_sights(module, mine), _first_sights(game, true), strict=True)
        named = [_with_shared_names(*map(columns_of, sights)) for sights in seats]
        got, expected = (
            [
                tuple(frozenset(column[deal] for column in seat[side]) for seat in named)
                for deal in range(len(true))
            ]
            for side in (0, 1)
        )
        places = {names: place for place, names in enumerate(got)}
        if len(places) == len(got) and places.keys() == set(expected):
            return [places[names] for names in expected]
    return None


def columns_of(sights: Sequence[Any]) -> dict[str, Column]:
    """By place, the parts that do not stay the same."""
    return {place: column for place, column in all_columns_of(sights).items() if len(set(column)) > 1}


def all_columns_of(sights: Sequence[Any]) -> dict[str, Column]:
    rows = [dict(parts_of(seen)) for seen in sights]
    places = dict.fromkeys(place for row in rows for place in row)
    return {place: tuple(row.get(place) for row in rows) for place in places}


def parts_of(seen: Any) -> Iterator[tuple[str, Hashable]]:
    """A short text has a part for each word."""
    for place, value in leaves(seen):
        words = words_in(value) if isinstance(value, str) else []
        if 1 < len(words) <= _MOST_WORDS:
            yield from ((f"{place}, word {number},", _name(word)) for number, word in enumerate(words, 1))
        else:
            yield place, _name(words[0] if len(words) == 1 else value)


def _name(value: Any) -> Hashable:
    if isinstance(value, str):
        return int(value) if value.isdecimal() and len(value) < 10 else meaning(value)
    return frozen(value)


def are_words(names: set[Hashable]) -> bool:
    return sum(isinstance(name, str) for name in names) > 1


def _with_shared_names(mine: dict[str, Column], true: dict[str, Column]) -> tuple[list[Column], list[Column]]:
    """Each side's columns that hold the very names of one on the other side."""
    shared = set(map(frozenset, mine.values())) & set(map(frozenset, true.values()))
    names = {each for each in shared if len(each) >= FEWEST_NUMBERS or are_words({*each})}
    first, second = ([each for each in side.values() if frozenset(each) in names] for side in (mine, true))
    return first, second


def _first_sights(rules: Rules, deals: list[State]) -> list[list[Any]]:
    """By seat and deal, what a player sees when they first move."""
    return [[_first_sight(Cursor(rules, deal), player) for deal in deals] for player in rules.players]


def _first_sight(start: Cursor, player: int) -> Any:
    turns = (cursor for cursor in islice(_breadth_first(start), _NEAREST) if cursor.mover == player)
    return next((start.rules.observation(cursor.state, player) for cursor in turns), None)


def _breadth_first(start: Cursor) -> Iterator[Cursor]:
    """The turns that follow from a position without any move of chance."""
    waiting = [iter([start])]
    for children in waiting:
        for cursor in children:
            if not cursor.over and cursor.mover != CHANCE:
                yield cursor
                waiting.append(map(cursor.after, cursor.rules.moves(cursor.state)))
