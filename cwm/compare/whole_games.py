"""Comparing two sides without matching their draws: under one policy, what players meet must have the same odds.

Where few states fit what has been met so far, the odds are worked out exactly. Otherwise random games are tested.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from cwm.contract.cursor import Cursor
from cwm.contract.rules import CHANCE, Action, Rules, State
from cwm.contract.streams import stream
from cwm.contract.terms import Scale, Terms
from cwm.contract.trail import Route
from cwm.contract.values import brief, cut, in_natural_order, leaves
from cwm.pairing.gathering import TooManyResults, results_of, sight_text, values_in

#: The chance that random games show a difference where there is none.
LEVEL = 1e-4
#: The most states that may fit a game so far, for exact odds.
_MOST_STATES = 400
#: The turns of a game that are tested one by one.
_FIRST_TURNS = 6
#: The games from which an emitted test estimates a chance.
_TESTED_GAMES = 3000
#: Where payoffs have many values, what shows is how often they reach one of these.
_THRESHOLDS = [sign * round(1.5**power, 1) for power in range(-2, 20) for sign in (1, -1)]


class Contender(NamedTuple):
    """One side. `starts` gives its equally likely first states."""

    rules: Rules
    starts: Callable[[], list[State]]
    scale: Scale = Scale()


class Turn(NamedTuple):
    """What both sides must agree on at a player's turn, or at the end."""

    seat: int | None
    actions: tuple[Action, ...] = ()
    sight: str | None = None
    payoffs: tuple[float, ...] = ()

    @property
    def name(self) -> str:
        return f"{cut(str(self), 60)} #{stream(repr(self)) % 10**6}"

    def __str__(self) -> str:
        if self.seat is None:
            return f"the game ends with the payoffs {list(self.payoffs)}"
        sees = f" sees {cut(self.sight, 80)} and" if self.sight else ""
        return f"seat {self.seat}{sees} may play {brief(in_natural_order(self.actions), 80)}"


class Unlike(NamedTuple):
    """Something whose odds differ."""

    event: str
    got: float
    expected: float
    #: How that is known.
    ground: str
    #: What `chance_of` takes: an event of random games alone, or each turn and each move up to this turn.
    way: list[Any]
    #: Whether all else has the same odds up to here, and only the payoffs differ.
    is_of_payoffs: bool = False

    def told(self, mine: str = "the module", true: str = "the game") -> str:
        odds = f"{self.got:.3g} in {mine} and {self.expected:.3g} in {true}"
        return f"{self.event} with a chance of {odds} ({self.ground})"


#: By a state's key, the state and its chance.
_Belief = dict[Hashable, tuple[State, float]]


@dataclass
class WholeGames:
    module: Contender
    game: Contender
    terms: Terms
    #: Whether observations that need not be equal must still hold the same values, as a tuple and a dict can.
    sees_values: bool = False
    #: The moves made so far on both sides; and the games whose odds were worked out, or that each side has played.
    work: int = 0
    exact_games: int = 0
    sampled_games: int = 0

    def unlike(self, work: int, dice: Random) -> Unlike | None:
        """Both ways of comparing, within so many moves."""
        limit = self.work + work
        try:
            while self.work < limit - work // 2 and self.exact_games < 2000:
                if found := self.exactly((), dice):
                    return found
        except TooManyResults:
            pass
        return self.by_sampling(max(limit - self.work, work // 2), dice)

    def exactly(self, guide: Sequence[tuple[Turn, Action | None]], dice: Random) -> Unlike | None:
        """Along one game, which follows a guide and then goes on at random. Raises TooManyResults."""
        sides, played, guiding = (self.module, self.game), list[Action](), iter(guide)
        way: list[Any] = []
        reached = [[(start, 1.0) for start in side.starts()] for side in sides]
        while len(played) < self.game.rules.trail.limit:
            groups = [self._grouped(side, states) for side, states in zip(sides, reached, strict=True)]
            mine, true = map(_odds, groups)
            if wrong := [turn for turn in true | mine if not self.terms.odds_agree(mine[turn], true[turn])]:
                after = f"after the moves {brief(played, 120)}, " if played else "at the start, "
                return Unlike(
                    f"{after}{wrong[0]}",
                    mine[wrong[0]],
                    true[wrong[0]],
                    "worked out exactly",
                    [*way, wrong[0].name],
                    all(turn.seat is None for turn in wrong),
                )
            turn, action = next(guiding, (None, None))
            if turn not in groups[0] or turn not in groups[1]:
                shared = [each for each in groups[1] if each in groups[0]]
                turn, action = dice.choices(shared, [true[each] for each in shared])[0], None
            assert turn
            if turn.seat is None or not turn.actions:
                break
            played.append(action := dice.choice(turn.actions) if action is None else action)
            way += turn.name, action
            reached = [_moved(side, group[turn], action) for side, group in zip(sides, groups, strict=True)]
        self.exact_games += 1
        return None

    def chance_of(self, way: list[Any]) -> float:
        """In the module, of what an Unlike is about."""
        if way[0] is None:
            dice = Random(0)
            return fmean(way[1] in set(self._events(self.module, dice)) for _ in range(_TESTED_GAMES))
        reached, chance = [(start, 1.0) for start in self.module.starts()], 0.0
        for name, action in zip_longest(way[::2], way[1::2]):
            groups = self._grouped(self.module, reached)
            if (turn := next((turn for turn in groups if turn.name == name), None)) is None:
                return 0.0
            chance, reached = (
                _odds(groups)[turn],
                [] if action is None else _moved(self.module, groups[turn], action),
            )
        return chance

    def guide(self, start: Cursor, route: Route) -> list[tuple[Turn, Action | None]]:
        """The turns of one of the game's routes."""
        cursors = list(start.along(route.steps))
        moves = zip(cursors, [*(cursor.action for cursor in cursors[1:]), None], strict=True)
        side = self.game._replace(rules=start.rules)
        return [(self._turn(side, at.state), action) for at, action in moves if at.over or at.mover != CHANCE]

    def _grouped(self, side: Contender, states: Iterable[tuple[State, float]]) -> dict[Turn, _Belief]:
        groups, count = defaultdict[Turn, _Belief](dict), 0
        for start, chance in states:
            for _, state, odds, _ in results_of(side.rules, start):
                group, key = groups[self._turn(side, state)], side.rules.identity(state)
                count, self.work = count + (key not in group), self.work + 2
                group[key] = state, group.get(key, (state, 0.0))[1] + chance * odds
            if count > _MOST_STATES:
                raise TooManyResults
        return dict(groups)

    def _turn(self, side: Contender, state: State) -> Turn:
        rules, (factor, offset) = side.rules, side.scale
        if rules.is_terminal(state):
            return Turn(
                None,
                payoffs=tuple(
                    round(factor * paid + offset, 6) + 0.0 for paid in rules.returns(state).values()
                ),
            )
        mover = rules.current_player(state)
        shown = sight_text if self.terms.same_observations else values_in if self.sees_values else None
        sight = shown(rules.observation(state, mover)) if shown else None
        return Turn(rules.players.index(mover), tuple(rules.moves(state)), sight)

    def by_sampling(self, work: int, dice: Random) -> Unlike | None:
        """Fisher's exact test of each thing that may happen in a random game, with Bonferroni's correction."""
        from scipy.stats import hypergeom

        sides, counts, games, limit = (
            (self.module, self.game),
            (Counter[str](), Counter[str]()),
            0,
            self.work + work,
        )
        while self.work < limit and games < 20_000:
            games += 1
            for side, count in zip(sides, counts, strict=True):
                count.update(dict.fromkeys(self._events(side, dice), 1))
        self.sampled_games += games
        events = list(counts[1] | counts[0])
        fewer = [min(count[event] for count in counts) for event in events]
        both = [sum(count[event] for count in counts) for event in events]
        chances = 2 * len(events) * np.asarray(hypergeom.cdf(fewer, 2 * games, both, games))
        if not events or chances.min() > LEVEL:
            return None
        event = events[int(chances.argmin())]
        ground = f"{games:,} random games each; luck would do that less than once in {1 / LEVEL:,.0f} checks"
        return Unlike(event, counts[0][event] / games, counts[1][event] / games, ground, [None, event])

    def _events(self, side: Contender, dice: Random) -> Iterator[str]:
        deal, number = dice.randrange(len(starts := side.starts())), 0
        moves = list[Action | None]()
        for cursor in Cursor(side.rules, starts[deal], Route(deal)).at_random(dice):
            self.work += 1
            if len(moves) < number:  # a player has just moved
                moves.append(cursor.action)
            if not cursor.over and cursor.mover == CHANCE:
                continue
            turn, number = self._turn(side, cursor.state), number + 1
            if turn.seat is None:
                yield str(turn)
                if len(moves) <= _FIRST_TURNS:
                    yield f"the moves are {moves} and {turn}"
                yield from (
                    f"seat 0 is paid at least {least:g}" for least in _THRESHOLDS if turn.payoffs[0] >= least
                )
                return
            yield f"a game has a turn {number}"
            facts = [
                f"seat {turn.seat} has {len(turn.actions)} actions",
                *(f"{each!r} is legal" for each in turn.actions),
            ]
            if self.terms.same_observations:
                seen = leaves(side.rules.observation(cursor.state, cursor.mover))
                facts += [f"the mover's observation{place} is {sight_text(value)}" for place, value in seen]
            yield from (f"at some turn {fact}" for fact in facts)
            yield from (f"at turn {number}, {fact}" for fact in facts if number <= _FIRST_TURNS)


def _moved(side: Contender, belief: _Belief, action: Action) -> list[tuple[State, float]]:
    return [(side.rules.apply_action(state, action), odds) for state, odds in belief.values()]


def _odds(groups: dict[Turn, _Belief]) -> defaultdict[Turn, float]:
    weights = {turn: sum(odds for _, odds in belief.values()) for turn, belief in groups.items()}
    total = sum(weights.values())
    return defaultdict(float, {turn: weight / total for turn, weight in weights.items()})
