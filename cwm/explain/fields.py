"""Which fields of the module's states stand for which of the game's, where the two have layouts of their own.

A wrong move then shows at once, and not only in some later answer. Such links are only ever used to explain a fault
that a check has found: they are learnt from random games, and have no part in a verdict.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from copy import deepcopy
from enum import Enum
from itertools import pairwise, product
from typing import Any, NamedTuple

from cwm.compare.authority import Position
from cwm.contract.parts import (
    Parts,
    Path,
    agreed,
    children,
    comparable,
    counterparts,
    differing,
    name_of,
    parts_of,
    replaced,
    shape_of,
    within,
)
from cwm.contract.rules import State
from cwm.contract.values import spread
from cwm.dialects.common.wrappers import Played
from cwm.dialects.strings import Node
from cwm.loader.script import Script
from cwm.pairing.pair import Pair

#: Two fields of different names are linked if they change together so often, and then mostly agree.
_LEAST_CHANGES, _MOSTLY = 4, 0.75
#: Fields that agree on so many different values do not by chance, however often a slip parts them.
_MANY_VALUES = 8
#: The most changes in one move that are paired off, and the most values of a field that is spelled otherwise.
_MOST_CHANGES, _MOST_VALUES = 40, 8
#: The positions at which the links are put to the test.
_TESTED = 40


class Link(NamedTuple):
    #: The field of the game's state.
    path: Path
    #: By the game's value, the module's. None where they are the same.
    spelling: dict[Hashable, Hashable] | None = None


class Fields:
    """The fields of the module's states, and the links of some to the game's."""

    def __init__(
        self, pair: Pair, games: list[list[Position]], count_faults: Callable[[Position], int]
    ) -> None:
        self._pair = pair
        games = [kept for game in games if (kept := [one for one in game if not self.is_mid_call(one)])]
        positions = [position for game in games for position in game]
        mine, true = ([data_of(position[side].state) for position in positions] for side in (0, 1))
        #: Whether the game's state can be read. If not, the words and numbers of its drawing are its fields.
        self._is_open = bool(true) and (bool(pair.loaded_game.script) or isinstance(true[0], dict))
        self._shape, self._true_shape = shape_of(mine), shape_of(true) if self._is_open else None
        if self._shape and self._true_shape:
            self._shape, self._true_shape = agreed(self._shape, self._true_shape)
        self.links: dict[Path, Link] = {}
        #: Whether the game's state tells all of the module's, so that a call's history has no bearing on it.
        self.are_complete = False
        if self._shape and not (pair.same_layout or pair.alone or pair.source.records):
            self._link(games)
            self._drop_false_links(positions, count_faults)
            own = self.of(positions[0].mine.state)
            is_whole = all(len(children(each) or ()) == len(self._shape) for each in mine)
            self.are_complete = is_whole and all(self.links.get(path) == Link(path) for path in own)

    def is_mid_call(self, position: Position) -> bool:
        """Whether a side waits for one of its own draws, and so has no state to read."""
        return any(cursor.rules.drawn_at(cursor.state) is not None for cursor in position)

    def of(self, state: State) -> Parts:
        """Every field of one of the module's states."""
        if self._pair.module.drawn_at(state) is not None:
            return {}
        return {path: comparable(part) for path, part in parts_of(data_of(state), self._shape).items()}

    def expected(self, truth: State) -> Parts:
        """What the linked fields should hold."""
        true = self._of_game(truth) if self.links and self._pair.game.drawn_at(truth) is None else {}
        values = (
            (path, comparable(true[link.path]), link)
            for path, link in self.links.items()
            if link.path in true
        )
        return {
            path: link.spelling[value] if link.spelling else value
            for path, value, link in values
            if not link.spelling or value in link.spelling
        }

    def astray(self, position: Position) -> frozenset[Path]:
        """The fields that do not hold what they should."""
        expected = {} if self.is_mid_call(position) else self.expected(position.truth.state)
        mine = self.of(position.mine.state) if expected else {}
        return frozenset(path for path in expected if mine.get(path, ...) != expected[path])

    def repaired(self, position: Position, paths: Iterable[Path]) -> Position:
        """The position with the game's values in some of the module's fields, as far as they can be put there."""
        (mine, truth), pair = position, self._pair
        data, true = data_of(mine.state), self._of_game(truth.state)
        own = counterparts(namespaces(pair.loaded_game.script), namespaces(pair.loaded_module.script))
        for path in paths:
            with suppress(Exception):  # a state can hold anything
                link = self.links[path]
                value = true[link.path]
                value = link.spelling[comparable(value)] if link.spelling else deepcopy(value, dict(own))
                data = replaced(data, path, value)
        return position._replace(mine=mine._replace(state=state_with(mine.state, data)))

    def _of_game(self, truth: State) -> Parts:
        if self._is_open:
            return parts_of(data_of(truth), self._true_shape)
        return {
            (row, place): int(word) if word.isdecimal() else word
            for row, line in enumerate(self._pair.game.draw(truth).split("\n"))
            for place, word in enumerate(re.findall(r"\d{1,18}|\S", line))
        }

    def _link(self, games: list[list[Position]]) -> None:
        """Fields of one name are linked, and the others by how they change."""
        readings = [[self._read(position) for position in game] for game in games]
        own, true = readings[0][0]
        sample = spread([reading for game in readings for reading in game], _TESTED)
        for path in filter(true.__contains__, own):
            are_numbers = all(isinstance(side[path], int | float) for side in (own, true))
            if are_numbers or any(mine.get(path) == theirs.get(path) for mine, theirs in sample):
                self.links[path] = Link(path)
        if len(self.links) == len(own):
            return
        moves = [move for game in readings for move in pairwise(game)]
        together, changes = defaultdict[Path, Counter[Path]](Counter), Counter[Path]()
        for (before, true_before), (after, true_after) in moves:
            changed, true_changed = (
                differing(before, after) - set(self.links),
                differing(true_before, true_after),
            )
            if max(len(changed), len(true_changed)) <= _MOST_CHANGES:
                changes.update(true_changed)
                for path, other in product(changed, true_changed):
                    together[path][other] += 1
        for path, counts in together.items():
            rivals = sorted(counts, key=lambda other: (changes[other] - 2 * counts[other], repr(other)))[:3]
            if link := _best_link(path, rivals, moves):
                self.links[path] = link

    def _read(self, position: Position) -> tuple[Parts, Parts]:
        true = self._of_game(position.truth.state)
        return self.of(position.mine.state), {path: comparable(part) for path, part in true.items()}

    def _drop_false_links(self, positions: list[Position], count_faults: Callable[[Position], int]) -> None:
        """With the game's values the module must answer no worse. If it does, some field means another thing."""
        strays = [(position, paths) for position in positions if (paths := self.astray(position))]
        strays = spread(strays, _TESTED)

        def faults(names: set[Path]) -> int:
            chosen = ((at, [path for path in paths if name_of(path) in names]) for at, paths in strays)
            return sum(count_faults(self.repaired(at, paths)) for at, paths in chosen)

        names, before = {name_of(path) for _, paths in strays for path in paths}, faults(set())
        while faults(names) > before:
            names.remove(false := min(sorted(names, key=repr), key=lambda name: faults(names - {name})))
            self.links = {path: link for path, link in self.links.items() if name_of(path) != false}


_Move = tuple[tuple[Parts, Parts], tuple[Parts, Parts]]


def _best_link(path: Path, rivals: list[Path], moves: list[_Move]) -> Link | None:
    """The field of the game that a field keeps in step with, as it is or in another spelling."""
    links = []
    for other in rivals:
        met = Counter((true.get(other), mine.get(path)) for _, (mine, true) in moves)
        spelling = {value: own for (value, own), _ in reversed(met.most_common())}
        is_simple = all(own is None or type(own) in (int, str, bool) for own in spelling.values())
        links.append(Link(other))
        if is_simple and len(set(spelling.values())) == len(spelling) <= _MOST_VALUES:
            links.append(Link(other, spelling))
    best = max(links, key=lambda link: _agreement(path, link, moves))
    return best if _agreement(path, best, moves) >= _MOSTLY else None


def _agreement(path: Path, link: Link, moves: list[_Move]) -> float:
    """Of the moves that change either of two fields which agree, the share after which they still do."""

    def values(mine: Parts, true: Parts) -> tuple[Any, Any]:
        value = true.get(link.path)
        return mine.get(path), link.spelling.get(value) if link.spelling else value

    steps = ((values(*before), values(*after)) for before, after in moves)
    changed = [after for before, after in steps if before[0] == before[1] and after != before]
    kept = [mine for mine, true in changed if mine == true]
    if len(set(kept)) >= _MANY_VALUES and not link.spelling:
        return max(len(kept) / len(changed), _MOSTLY)
    return len(kept) / len(changed) if len(kept) >= _LEAST_CHANGES else 0


def data_of(state: State) -> Any:
    """The rules' own object for a state."""
    return (
        data_of(state.inner)
        if isinstance(state, Played)
        else state.given
        if isinstance(state, Node)
        else state
    )


def state_with(state: State, data: Any) -> State:
    """A state with the same past, and other data."""
    if isinstance(state, Played):
        return Played(state_with(state.inner, data), state.past, state.moves)
    return Node(data, state.past, state.paid) if isinstance(state, Node) else data


def namespaces(script: Script | None) -> list[dict[str, Any]]:
    return [vars(module) for module in script.modules.values()] if script else []


def can_be_carried(state: State) -> bool:
    """Whether `counterparts` reaches all that a state holds. An object that copies itself keeps its class."""
    return not any(
        hasattr(type(value), "__deepcopy__")
        and not isinstance(value, Enum)
        and "numpy" not in type(value).__module__
        for value in within(data_of(state))
    )
