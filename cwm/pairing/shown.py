"""The names that players are shown on both sides, such as the "K" of their card. No term may swap those."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from math import inf
from typing import Any, NamedTuple

from cwm.contract.cursor import Cursor
from cwm.contract.errors import ModuleFault
from cwm.contract.rules import CHANCE, Rules, State
from cwm.contract.terms import Terms
from cwm.contract.values import frozen, leaves
from cwm.pairing.names import RANKS, meaning, words_in

#: The positions after a deal among which each player's first turn is looked for.
_NEAREST = 60
#: Fewer numbers than this are flags, and no names.
_FEWEST_NUMBERS = 3
_MOST_WORDS = 100
#: An ace may be high or low.
_FACES: dict[Hashable, int] = {card: rank for card, rank in RANKS.items() if card != "a"}

#: What one part of an observation holds at each of some turns.
Column = tuple[Hashable, ...]
#: For each value in a column of the module's, that in one of the game's.
_Names = dict[Hashable, Hashable]


class Mislabel(NamedTuple):
    """At one turn, what a part of the module's observation holds, and what the game shows for that."""

    place: str
    got: Hashable
    expected: Hashable


def pair_by_sight(module: Rules, mine: list[State], game: Rules, true: list[State]) -> list[int] | None:
    """For each of the game's deals, the module's that shows its players the same names, if that settles it."""
    if len(mine) != len(true) or not all(rules.observes and not rules.layout for rules in (module, game)):
        return None
    with suppress(ModuleFault):
        seats = zip(_first_sights(module, mine), _first_sights(game, true), strict=True)
        named = [_with_shared_names(*map(_columns, sights)) for sights in seats]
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


def mislabel_in(mine: Sequence[Any], true: Sequence[Any], terms: Terms) -> Mislabel | None:
    """Given each side's observations at the same turns, a part that may mean something else than the game's.

    Where something is hidden, players go by their observations, so parts that are called alike must say the same.
    """
    true_columns, followed = _columns(true), defaultdict[Column, list[tuple[str, Column]]](list)
    for place, column in true_columns.items():
        followed[_pattern(column)].append((place, column))
    goes_by_order = terms.is_fitted("draws") or terms.is_fitted("deals") or terms.is_fitted("outcomes")
    for place, column in _columns(mine).items():
        clashes = []
        for true_place, other in followed[_pattern(column)]:
            names = dict(zip(column, other, strict=True))
            # Numbers are often counted another way, so they are names only in parts that are called alike.
            if _are_words({*column} & {*other}) or (place == true_place and {*column} == {*other}):
                clashes.append(_swapped(names))
            elif _are_ranks(names, of_numbers_too=goes_by_order):
                clashes.append(_out_of_order(names))
        if clashes and all(clashes):
            return Mislabel(place, *clashes[0][0])
        if terms.hidden and _counts_otherwise(place, column, other := true_columns.get(place, column)):
            return next(
                Mislabel(place, *pair) for pair in zip(column, other, strict=True) if pair[0] != pair[1]
            )
    return None


def _swapped(names: _Names) -> list[tuple[Hashable, Hashable]]:
    shared = names.keys() & names.values()
    return [(name, other) for name, other in names.items() if name != other and {name, other} <= shared]


def _are_ranks(names: _Names, *, of_numbers_too: bool) -> bool:
    """Whether their order must be the game's. That of plain numbers must, where chance was paired by some order."""
    ranked = _ranked(names)
    return len(ranked.keys() & _FACES.keys()) > 1 or (of_numbers_too and len(ranked) >= _FEWEST_NUMBERS)


def _out_of_order(names: _Names) -> list[tuple[Hashable, Hashable]]:
    ranked = _ranked(names)
    meant = zip(sorted(ranked, key=_rank), sorted(ranked.values(), key=_rank), strict=True)
    return [(name, ranked[name]) for name, other in meant if ranked[name] != other]


def _ranked(names: _Names) -> _Names:
    return {name: other for name, other in names.items() if max(_rank(name), _rank(other)) < inf}


def _rank(name: Hashable) -> float:
    return name if type(name) is int else _FACES.get(name, inf)


def _counts_otherwise(place: str, mine: Column, true: Column) -> bool:
    """Whether a named number is not the game's, however it is written."""
    are_numbers = all(type(value) is int for value in {*mine, *true} - {None})
    return place.endswith("']") and are_numbers and _pattern(mine) != _pattern(true)


def _pattern(column: Column) -> Column:
    """It is equal for two columns where each tells the other."""
    firsts: dict[Hashable, int] = {}
    return tuple(firsts.setdefault(value, len(firsts)) for value in column)


def _columns(sights: Sequence[Any]) -> dict[str, Column]:
    """By place, the parts that do not stay the same."""
    rows = [dict(_parts(seen)) for seen in sights]
    places = dict.fromkeys(place for row in rows for place in row)
    columns = {place: tuple(row.get(place) for row in rows) for place in places}
    return {place: column for place, column in columns.items() if len(set(column)) > 1}


def _parts(seen: Any) -> Iterator[tuple[str, Hashable]]:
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


def _are_words(names: set[Hashable]) -> bool:
    return sum(isinstance(name, str) for name in names) > 1


def _with_shared_names(mine: dict[str, Column], true: dict[str, Column]) -> tuple[list[Column], list[Column]]:
    """Each side's columns that hold the very names of one on the other side."""
    shared = set(map(frozenset, mine.values())) & set(map(frozenset, true.values()))
    names = {each for each in shared if len(each) >= _FEWEST_NUMBERS or _are_words({*each})}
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
