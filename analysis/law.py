"""The danger law of arXiv:2607.14169: danger(N) = play_cost × (1 - rarity)^N."""

import math
from collections.abc import Iterable

import msgspec
from numpy.typing import ArrayLike

from cwm.analysis._inputs import ImpossibleInput, number, tail, whole
from cwm.analysis.betting import betting_interval
from cwm.analysis.intervals import Interval, around, as_interval, clopper_pearson


class Danger(msgspec.Struct, frozen=True):
    """The expected cost of a fault, where a module must first pass a gate of `games` random games."""

    games: int
    rarity: Interval
    play_cost: Interval
    danger: Interval
    #: The fewest games that bring the upper limit of danger down to `target`. None where none is certified.
    required_n: int | None
    target: float


def danger(cost: Interval | float, rarity: Interval | float, games: int, target: float = 0.01) -> Danger:
    """The law at one N. A plain number is taken as exact; two 97.5% intervals give a 95% one."""
    cost = as_interval("the play cost", cost, -math.inf, math.inf)
    rarity, games = as_interval("rarity", rarity, 0, 1), whole("games", games)
    if number("target", target) <= 0:
        raise ImpossibleInput(f"target must be above 0, not {target}")
    harm = around(
        max(0, cost.estimate) * _miss(rarity.estimate, games),
        max(0, cost.low) * _miss(rarity.high, games),
        max(0, cost.high) * _miss(rarity.low, games),
    )
    return Danger(games, rarity, cost, harm, _required(cost.high, rarity.low, target), float(target))


def danger_curve(cost: Interval | float, rarity: Interval | float, games: Iterable[int]) -> list[Interval]:
    """The danger at each N. The intervals hold together, as they rest on the same two."""
    return [danger(cost, rarity, count).danger for count in games]


def measured_danger(
    scores: ArrayLike, hits: int, trials: int, games: int, target: float = 0.01, confidence: float = 0.95
) -> Danger:
    """The law from a module's mean score in each pair of games, and the fault's hits in random games."""
    each = 1 - tail(confidence)
    return danger(play_cost(scores, each), clopper_pearson(hits, trials, each), games, target)


def play_cost(scores: ArrayLike, confidence: float = 0.95) -> Interval:
    """½ - the mean score, from a fixed number of seat-swapped pairs."""
    score = betting_interval(scores, confidence)
    return Interval(0.5 - score.estimate, 0.5 - score.high, 0.5 - score.low)


def _miss(rarity: float, games: int) -> float:
    return math.exp(games * math.log1p(-rarity)) if rarity < 1 else float(games == 0)


def _required(cost: float, rarity: float, target: float) -> int | None:
    if cost <= target:
        return 0
    if not rarity:
        return None
    games = math.log(target / cost) / math.log1p(-rarity) if rarity < 1 else 1
    return math.ceil(games) if math.isfinite(games) else None
