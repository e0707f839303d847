"""Observations that tell a player as much as the game's do, and yet would mislead whoever reads them by their names."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain
from math import inf
from typing import Any, NamedTuple

from cwm.contract.terms import Terms
from cwm.contract.values import leaves
from cwm.pairing.names import RANKS
from cwm.pairing.shown import FEWEST_NUMBERS, Column, all_columns_of, are_words, columns_of, parts_of

#: An ace may be high or low.
_FACES: dict[Hashable, int] = {card: rank for card, rank in RANKS.items() if card != "a"}
_LAST_KEY = re.compile(r"\['([^']+)'\]$")
#: As in "bulls: 2", "2 bulls" and "card 2", in that order of preference.
_COUNT = re.compile(
    r"(?P<name>[a-z_]+)(?:['\"]?\s*[:=]\s*| (?!-?\d+ [a-z]))(?P<number>-?\d{1,9})\b"
    r"|(?P<leading>-?\b\d{1,9}) (?P<noun>[a-z_]+)"
)

#: For each value in a column of the module's, that in one of the game's.
_Names = dict[Hashable, Hashable]


class Mislabel(NamedTuple):
    """At one turn, what a part of the module's observation holds, and what the game shows for that."""

    place: str
    got: Hashable
    expected: Hashable


def mislabel_in(mine: Sequence[Any], true: Sequence[Any], terms: Terms) -> Mislabel | None:
    """Given each side's observations at the same turns, a part that may mean something else than the game's.

    Where something is hidden, players go by their observations, so numbers must say the same too.
    """
    counts = _other_counts(mine, true) if terms.hidden else ()
    swaps = chain(_renamed_parts(mine, true, terms), _swapped_words(mine, true))
    return next(chain(swaps, counts, _straying_parts(mine, true, terms)), None)


def _straying_parts(mine: Sequence[Any], true: Sequence[Any], terms: Terms) -> Iterator[Mislabel]:
    """The parts that both sides have, and seem to mean alike, although neither follows from the other."""
    columns, true_columns = all_columns_of(mine), all_columns_of(true)
    have_one_form = columns.keys() == true_columns.keys()
    for place in filter(true_columns.__contains__, columns):
        column, other = columns[place], true_columns[place]
        pairs = [pair for pair in zip(column, other, strict=True) if pair != (None, None)]
        unequal = [pair for pair in pairs if pair[0] != pair[1]]
        is_named = "['" in place
        is_mostly_equal = (is_named or have_one_form) and 2 * len(unequal) <= len(pairs)
        is_meant_alike = is_mostly_equal or (terms.hidden and is_named and place.endswith("]"))
        if is_meant_alike and _pattern(column) != _pattern(other):
            yield Mislabel(place, *unequal[0])


def _renamed_parts(mine: Sequence[Any], true: Sequence[Any], terms: Terms) -> Iterator[Mislabel]:
    """The parts that follow one of the game's, with its names in another order."""
    columns, followed = columns_of(mine), defaultdict[Column, list[tuple[str, Column]]](list)
    for place, column in columns_of(true).items():
        followed[_pattern(column)].append((place, column))
    goes_by_order = terms.is_fitted("draws") or terms.is_fitted("deals") or terms.is_fitted("outcomes")
    for place, column in columns.items():
        clashes, may_be_marks = [], not terms.hidden and min(map(_rank, column)) <= 0
        for true_place, other in followed[_pattern(column)]:
            names = dict(zip(column, other, strict=True))
            # Numbers are often counted another way, so they are names only where nothing else can be meant.
            is_shown_elsewhere = other != column and other in columns.values()
            stands_in = place == true_place or not (is_shown_elsewhere or may_be_marks)
            if are_words({*column} & {*other}) or (stands_in and {*column} == {*other}):
                clashes.append(_swapped(names))
            elif _are_ranks(names, of_numbers_too=goes_by_order):
                clashes.append(_out_of_order(names))
        if clashes and all(clashes):
            yield Mislabel(place, *clashes[0][0])


def _swapped_words(mine: Sequence[Any], true: Sequence[Any]) -> Iterator[Mislabel]:
    """The words that come, in whatever place, just when the game has another that both sides use."""
    turns, true_turns = _turns_by_word(mine), _turns_by_word(true)
    shared = [word for word in turns if word in true_turns and turns[word] != true_turns[word]]
    words = {frozenset(true_turns[word]): word for word in shared}
    return (Mislabel("", word, other) for word in shared if (other := words.get(frozenset(turns[word]))))


def _turns_by_word(sights: Sequence[Any]) -> dict[str, set[int]]:
    turns = defaultdict[str, set[int]](set)
    for turn, seen in enumerate(sights):
        for _, word in parts_of(seen):
            if isinstance(word, str):
                turns[word].add(turn)
    return turns


def _other_counts(mine: Sequence[Any], true: Sequence[Any]) -> Iterator[Mislabel]:
    """The numbers that do not go with the game's of the same name, however they are counted."""
    pairs = defaultdict[str, list[tuple[Hashable, Hashable]]](list)
    for got, expected in zip(map(_named_numbers, mine), map(_named_numbers, true), strict=True):
        for name in filter(expected.__contains__, got):
            pairs[name].append((got[name], expected[name]))
    for name, both in pairs.items():
        if len(set(map(_pattern, zip(*both, strict=True)))) > 1:
            yield next(Mislabel(name, *pair) for pair in both if pair[0] != pair[1])


def _named_numbers(seen: Any) -> dict[str, Hashable]:
    """By a key or a word that only one of them has."""
    named = defaultdict[str, set[Hashable]](set)
    for place, value in leaves(seen):
        if isinstance(value, str):
            for count in _COUNT.finditer(value.casefold()):
                named[f"'s {count['name'] or count['noun']!r}"].add(int(count["number"] or count["leading"]))
        elif isinstance(value, int | None) and (key := _LAST_KEY.search(place)):
            named[f"'s {key[1].casefold()!r}"].add(value)
    return {name: values.pop() for name, values in named.items() if len(values) == 1}


def _swapped(names: _Names) -> list[tuple[Hashable, Hashable]]:
    shared = names.keys() & names.values()
    return [(name, other) for name, other in names.items() if name != other and {name, other} <= shared]


def _are_ranks(names: _Names, *, of_numbers_too: bool) -> bool:
    """Whether their order must be the game's. That of plain numbers must, where chance was paired by some order."""
    ranked = _ranked(names)
    return len(ranked.keys() & _FACES.keys()) > 1 or (of_numbers_too and len(ranked) >= FEWEST_NUMBERS)


def _out_of_order(names: _Names) -> list[tuple[Hashable, Hashable]]:
    ranked = _ranked(names)
    meant = zip(sorted(ranked, key=_rank), sorted(ranked.values(), key=_rank), strict=True)
    return [(name, ranked[name]) for name, other in meant if ranked[name] != other]


def _ranked(names: _Names) -> _Names:
    return {name: other for name, other in names.items() if max(_rank(name), _rank(other)) < inf}


def _rank(name: Hashable) -> float:
    return name if type(name) is int else _FACES.get(name, inf)


def _pattern(column: Column) -> Column:
    """It is equal for two columns where each tells the other."""
    firsts: dict[Hashable, int] = {}
    return tuple(firsts.setdefault(value, len(firsts)) for value in column)
