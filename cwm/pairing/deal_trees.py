"""Pairing deals that are written in different layouts, by what follows from them.

Both sides' games are unfolded from every deal. A pairing is right if paired deals lead to the same moves and
results, and if it keeps which histories a player can tell apart. That is an isomorphism, and it is found by
colour refinement, with one pair fixed at a time where the game has symmetries.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from cwm.contract.cursor import Cursor
from cwm.contract.errors import CwmError, ModuleFault
from cwm.contract.knowledge import Knowledge
from cwm.contract.rules import CHANCE, Action, Rules, State, code
from cwm.contract.trail import Route

_MOST_POSITIONS = 40_000
_MOST_REFINEMENTS = 400
#: Up to this many deals, a wrong module gets the pairing that suits it best.
_MOST_ASSIGNED = 300
_MOST_TRIED = 6

Steps = tuple[int, ...]
Colours = list[int]
#: By a mover's seat and story, the positions that they cannot tell apart.
Blocks = defaultdict[tuple[int, str], list[Route]]


class Pairing(NamedTuple):
    #: For each of the game's deals, the index of the module's.
    order: list[int]
    #: False if none is right, so that this is only the closest.
    agrees: bool = True
    #: One of the game's deals whose partner has other odds, if that makes a difference.
    misweighted: int | None = None


class DealTrees:
    """One side's games from all its distinct deals, down to some depth."""

    def __init__(self, rules: Rules, deals: list[State], odds: list[Fraction], hidden: bool) -> None:
        self.rules, self.odds, self.size, self._hidden = rules, odds, 0, hidden
        #: The moves to make next: from a position, by an action or by none at a start.
        self.waiting: list[tuple[Cursor, Action | None, Knowledge]] = [
            (Cursor(rules, deal, Route(number)), None, Knowledge.blank(rules))
            for number, deal in enumerate(deals)
        ]
        #: By all that the mover has seen, and by what they have seen on their own turns.
        self.blocks: Blocks = defaultdict(list)
        self.own_blocks: Blocks = defaultdict(list)
        self._turns: dict[Route, Hashable] = {}
        self._results: dict[Route, list[float]] = {}

    def deepen(self) -> None:
        moves, self.waiting = self.waiting, []
        self.size += len(moves)
        for cursor, action, known in moves:
            try:
                self._visit(cursor.visit() if action is None else cursor.after(action), known)
            except ModuleFault:  # it is part of what follows from the deal
                self._turns[cursor.route if action is None else cursor.route.then(code(action))] = "fault"

    def _visit(self, cursor: Cursor, known: Knowledge) -> None:
        rules, state, route, _ = cursor
        if cursor.over:
            self._results[route] = [round(payoff, 9) for payoff in rules.returns(state).values()]
            return
        mover, actions = cursor.mover, rules.moves(state)
        seat = CHANCE if mover == CHANCE else rules.players.index(mover)
        if self._hidden and seat != CHANCE:
            known = known.looking(rules, state, mover)
            self.blocks[seat, known.always[seat].story].append(route)
            self.own_blocks[seat, known.on_turn[seat].story].append(route)
        self._turns[route] = (seat, *actions)
        self.waiting += [
            (cursor, action, known.after(rules, mover, action) if self._hidden else known)
            for action in actions
        ]

    def conduct(self, payoffs: bool = True) -> list[frozenset[tuple[Steps, Hashable]]]:
        """For each deal, what happens after each list of steps. Payoffs are ranked, so that no scale matters."""
        values = sorted({payoff for result in self._results.values() for payoff in result})
        ranks = {payoff: rank for rank, payoff in enumerate(values) if payoffs}
        ends = {route: ("over", *map(ranks.get, result)) for route, result in self._results.items()}
        events: list[set[tuple[Steps, Hashable]]] = [set() for _ in self.odds]
        for route, event in (self._turns | ends).items():
            events[route.deal].add((route.steps, event))
        return list(map(frozenset, events))

    def refine(self, colours: Colours, palette: dict[Hashable, int]) -> Colours:
        """Tell deals apart by the colours of those that they can be confused with."""
        around: list[list[tuple[Steps, int]]] = [[] for _ in colours]
        for block in self.blocks.values():
            shade = _name(palette, tuple(sorted((steps, colours[deal]) for deal, steps in block)))
            for deal, steps in block:
                around[deal].append((steps, shade))
        return [_name(palette, (old, frozenset(new))) for old, new in zip(colours, around, strict=True)]


def pair_deals(mine: DealTrees, true: DealTrees, likely: list[int] | None) -> Pairing:
    """`likely` pairs deals that are written alike."""
    for _ in range(min(mine.rules.trail.limit, _MOST_POSITIONS)):
        mine.deepen()
        true.deepen()
        widest = max(len(mine.waiting), len(true.waiting))
        if not widest or true.size + widest > mine.rules.trail.affordable(_MOST_POSITIONS):
            break
    first, second = _numbered(mine.conduct(), true.conduct())
    if len(first) != len(second):
        raise _other_count(mine, true, first, second)
    natural = likely or list(range(len(first)))
    whole = not (mine.waiting or true.waiting)  # both games were unfolded to their ends

    def find(first: Colours, second: Colours) -> list[int] | None:
        """A pairing that keeps the colours."""
        search = _Search(mine, true, natural)
        if (whole or likely is not None) and search.is_natural(first, second):
            return natural
        found = next(search.pairings(first, second), None)
        if found and search.guessed and not whole:
            raise _unpaired(mine, true, "the game is too large to tell them apart by what follows from them")
        return found

    order = find(first, second)
    if order is None and true.blocks:  # what they see away from their own turns may differ
        wider, mine.blocks, true.blocks = (mine.blocks, true.blocks), mine.own_blocks, true.own_blocks
        if (order := find(first, second)) is None:
            mine.blocks, true.blocks = wider
    if order is None:
        return Pairing(_closest(mine, true, natural), agrees=False)
    misweighted = [place for place, deal in enumerate(order) if mine.odds[deal] != true.odds[place]]
    if not misweighted or (not true.blocks and _weighed(mine, first) == _weighed(true, second)):
        return Pairing(order)
    with_odds = find(*_numbered(zip(first, mine.odds, strict=True), zip(second, true.odds, strict=True)))
    return Pairing(with_odds) if with_odds else Pairing(order, misweighted=misweighted[0])


def _weighed(side: DealTrees, colours: Colours) -> dict[int, Fraction]:
    """The odds of each colour."""
    total = defaultdict[int, Fraction](Fraction)
    for colour, odds in zip(colours, side.odds, strict=True):
        total[colour] += odds
    return total


class _Search:
    """Colour refinement on both sides at once, which prefers the `natural` pairing."""

    def __init__(self, mine: DealTrees, true: DealTrees, natural: list[int]) -> None:
        self._mine, self._true, self._natural, self._refinements = mine, true, natural, 0
        #: Whether some deals looked alike, so that one pairing of several was taken.
        self.guessed = False

    def is_natural(self, first: Colours, second: Colours) -> bool:
        """Whether the natural pairing is right."""
        places = {deal: place for place, deal in enumerate(self._natural)}
        mine, true = self._settle([places[deal] for deal in range(len(first))], list(range(len(second))))
        return all(
            (first[deal], mine[deal]) == (second[place], true[place]) for deal, place in places.items()
        )

    def pairings(self, first: Colours, second: Colours) -> Iterator[list[int]]:
        """Pairings that keep the colours, with the natural one first if it is among them."""
        first, second = self._settle(first, second)
        if Counter(first) != Counter(second):
            return
        shared = next((colour for colour, count in Counter(second).items() if count > 1), None)
        self.guessed |= shared is not None
        if shared is None or not self._true.blocks:
            left = defaultdict[int, list[int]](list)
            for deal in reversed(self._natural):
                left[first[deal]].append(deal)
            yield [left[colour].pop() for colour in second]
            return
        fixed = second.index(shared)
        for deal in dict.fromkeys((self._natural[fixed], *range(len(first)))):
            if first[deal] == shared:
                yield from self.pairings(_singled(first, deal), _singled(second, fixed))

    def _settle(self, first: Colours, second: Colours) -> tuple[Colours, Colours]:
        count = 0
        while count < (count := len({*first, *second})):
            self._refinements += 1
            if self._refinements > _MOST_REFINEMENTS:
                raise _unpaired(self._mine, self._true, "too many of them look alike")
            palette: dict[Hashable, int] = {}
            first, second = self._mine.refine(first, palette), self._true.refine(second, palette)
        return first, second


def _name(palette: dict[Hashable, int], value: Hashable) -> int:
    return palette.setdefault(value, len(palette))


def _singled(colours: Colours, deal: int) -> Colours:
    return [-1 if index == deal else colour for index, colour in enumerate(colours)]


def _closest(mine: DealTrees, true: DealTrees, natural: list[int]) -> list[int]:
    """The pairing under which the most happens alike; among equals, the nearest to the natural one.

    If only payoffs are wrong, it is one that keeps what players know, or their observations would get the blame.
    """
    if len(natural) > _MOST_ASSIGNED:
        return natural
    deals, candidates = range(len(natural)), mine.conduct()
    alike = np.array([[len(events & other) for other in candidates] for events in true.conduct()], float)
    alike[deals, natural] += 0.5 / len(natural)
    assigned = list(map(int, linear_sum_assignment(alike, maximize=True)[1]))
    unpaid = _numbered(mine.conduct(payoffs=False), true.conduct(payoffs=False))
    keeping: list[list[int]] = []
    for guide in (natural, assigned) if true.blocks else ():
        with suppress(CwmError):
            keeping.extend(islice(_Search(mine, true, guide).pairings(*unpaid), _MOST_TRIED))
    return max(keeping, key=lambda pairing: alike[deals, pairing].sum(), default=assigned)


def _numbered(mine: Iterable[Hashable], true: Iterable[Hashable]) -> tuple[Colours, Colours]:
    """Given something about each deal of both sides, the same colour wherever that is equal."""
    palette: dict[Hashable, int] = {}
    return [_name(palette, each) for each in mine], [_name(palette, each) for each in true]


def _other_count(mine: DealTrees, true: DealTrees, first: Colours, second: Colours) -> CwmError:
    """Fewer or more deals are wrong only if they change the odds of what can follow."""
    if _weighed(mine, first) == _weighed(true, second):
        return _unpaired(mine, true, f"one has {len(first):,} and the other {len(second):,}")
    return mine.rules.fault(
        "deals",
        "mismatch",
        f"has {len(first)} deal{'s' * (len(first) != 1)} where the game has {len(second)}, "
        "and they do not give the game's odds",
        got=len(first),
        expected=len(second),
    )


def _unpaired(mine: DealTrees, true: DealTrees, reason: str) -> CwmError:
    return CwmError(
        f"the deals of {mine.rules.name} cannot be paired with those of {true.rules.name}: {reason}. "
        "Use a reference that deals in the same way"
    )
