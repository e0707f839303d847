"""What random play shows about some rules. It is found once, and is the same on every run."""

from collections import deque
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from random import Random
from typing import NamedTuple

from cwm.contract.cursor import Cursor
from cwm.contract.errors import Fault
from cwm.contract.rules import Action, Rules, State, code
from cwm.contract.trail import Route

_MOST_SAMPLES, _MOST_SAMPLED_STATES = 200, 1000
_PLAYOUTS, _PLAYOUT_PLIES = 16, 200


class Sample(NamedTuple):
    """A random game, as far as it went without a fault. It has a state for each action, and one at its end."""

    deal: int
    states: list[State]
    actions: list[Action]

    @property
    def route(self) -> Route:
        return Route(self.deal, tuple(map(code, self.actions)))

    @property
    def ended(self) -> bool:
        return len(self.states) > len(self.actions)

    @property
    def turns(self) -> list[State]:
        """The states before the end."""
        return self.states[: len(self.actions)]

    def cursors(self, rules: Rules) -> Iterator[Cursor]:
        steps = self.route.steps
        for ply, state in enumerate(self.states):
            yield Cursor(rules, state, Route(self.deal, steps[:ply])).visit()


@dataclass(frozen=True)
class Facts:
    samples: tuple[Sample, ...]
    #: The payoffs of each sample that ended.
    results: tuple[tuple[float, ...], ...]

    @cached_property
    def payoff_range(self) -> tuple[float, float]:
        """The lowest and highest payoffs, which a planner scales to -1 and 1."""
        payoffs = {payoff for result in self.results for payoff in result}
        return (min(payoffs), max(payoffs)) if len(payoffs) > 1 else (-1.0, 1.0)

    @property
    def has_stakes(self) -> bool:
        """Whether there is more to a payoff than win, draw or loss."""
        low, high = self.payoff_range
        return not {low, high, (low + high) / 2}.issuperset(chain(*self.results))

    @property
    def constant_sum(self) -> bool:
        return len({round(sum(result), 9) for result in self.results}) <= 1


def facts_of(rules: Rules) -> Facts:
    if "facts" not in rules.derived:
        rules.derived["facts"] = _find_facts(rules)
    facts: Facts = rules.derived["facts"]
    return facts


def _find_facts(rules: Rules) -> Facts:
    samples: list[Sample] = []
    results: list[tuple[float, ...]] = []
    dice, deals = Random(0), rules.initial_states()
    most_states = rules.trail.affordable(_MOST_SAMPLED_STATES)
    while len(samples) < _MOST_SAMPLES and sum(len(game.states) for game in samples) < most_states:
        samples.append(game := Sample(dice.randrange(len(deals)), [], []))
        with suppress(Fault):
            if result := _play_sample(game, Cursor(rules, deals[game.deal], Route(game.deal)).visit(), dice):
                results.append(result)
    return Facts(tuple(samples), tuple(results))


def _play_sample(game: Sample, cursor: Cursor, dice: Random) -> tuple[float, ...] | None:
    """Fill in a sample, and give its result if it has one. A state is kept once every question is answered."""
    rules = cursor.rules
    while cursor.depth < rules.trail.affordable(
        rules.trail.sample_limit, least=min(20, rules.trail.sample_limit)
    ):
        over, state = cursor.over, cursor.state
        payoffs = rules.returns(state) if over or rules.reports_early else {}
        if over:
            game.states.append(state)
            return tuple(payoffs.values())
        for player in rules.players if rules.inference == "states" else ():
            rules.infer_states(rules.observation(state, player), player)
        action = rules.random_action(state, dice)
        game.states.append(state)
        game.actions.append(action)
        cursor = cursor.after(action)
    return None


def outcomes(start: Cursor, playouts: int = _PLAYOUTS, *, moves: bool = False) -> Hashable:
    """How a fixed set of random games from a position end; with `moves`, also what is played in them."""
    rules, results = start.rules, list[Hashable]()
    for seed in range(playouts):
        [end] = deque(start.at_random(Random(seed), _PLAYOUT_PLIES), 1)
        results.append(tuple(rules.returns(end.state).values()) if end.over else None)
        results += [end.route.steps[start.depth :]] * moves
    start.visit()
    return tuple(results)
