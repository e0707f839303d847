"""Intervals for proportions, means and accuracy."""

import math
from collections.abc import Mapping
from typing import SupportsFloat

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from cwm.analysis._inputs import ImpossibleInput, number, numbers, tail, whole


class Interval(msgspec.Struct, frozen=True):
    """An estimate, between its confidence limits."""

    estimate: float
    low: float
    high: float


def around(estimate: SupportsFloat, low: SupportsFloat, high: SupportsFloat) -> Interval:
    """An interval of plain floats, widened if need be to hold its estimate."""
    middle = float(estimate)
    return Interval(middle, min(float(low), middle), max(float(high), middle))


def as_interval(name: str, value: Interval | float, low: float, high: float) -> Interval:
    """A caller's interval, checked. A plain number is taken as exact."""
    parts = msgspec.structs.astuple(value) if isinstance(value, Interval) else (value,) * 3
    checked = Interval(*(number(name, part, low, high) for part in parts))
    if not checked.low <= checked.estimate <= checked.high:
        raise ImpossibleInput(f"{name} must have low <= estimate <= high, not {value}")
    return checked


def clopper_pearson(hits: int, trials: int, confidence: float = 0.95) -> Interval:
    """The exact interval for a proportion: it covers at least as often as it says."""
    trials = whole("trials", trials, 1)
    hits, alpha = whole("hits", hits, 0, trials), tail(confidence)
    low = special.betaincinv(hits, trials - hits + 1, alpha) if hits else 0
    high = special.betainccinv(hits + 1, trials - hits, alpha) if hits < trials else 1
    return around(hits / trials, low, high)


def wilson(hits: float, trials: int, confidence: float = 0.95) -> Interval:
    """Wilson's score interval for a proportion. A draw may count as half a hit."""
    trials = whole("trials", trials, 1)
    share, z = number("hits", hits, 0, trials) / trials, -special.ndtri(tail(confidence))
    pull = z * z / trials
    centre = (share + pull / 2) / (1 + pull)
    radius = math.sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull)
    return around(share, max(0, centre - radius), min(1, centre + radius))


def t_interval(values: ArrayLike, confidence: float = 0.95) -> Interval:
    """Student's interval for a mean. It has no width where the values are all equal, and no ends for one."""
    sample, alpha = numbers("values", values), tail(confidence)
    mean, count = sample.mean(), len(sample)
    if count == 1:
        return around(mean, -math.inf, math.inf)
    radius = -special.stdtrit(count - 1, alpha) * sample.std(ddof=1) / math.sqrt(count)
    return around(mean, mean - radius, mean + radius)


def accuracy_interval(games: Mapping[tuple[int, int], int], confidence: float = 0.95) -> Interval:
    """The share of positions that are right, from {(positions checked, positions wrong): number of games}.

    The game is the unit. Where games are equally long, and each all right or all wrong, this is
    Clopper-Pearson on the games.
    """
    rows, alpha = [], tail(confidence)
    for (checked, wrong), count in games.items():
        whole("positions wrong", wrong, 0, whole("positions checked", checked))
        if whole("the number of games", count) and checked:
            rows.append((checked, wrong, count))
    if not rows:
        raise ImpossibleInput("no position was checked, so there is no accuracy")
    lengths, wrongs, counts = np.array(rows, dtype=np.float64).T
    rights = lengths - wrongs
    return around(
        (counts @ rights) / (counts @ lengths),
        _least_share(rights, lengths, counts, alpha),
        1 - _least_share(wrongs, lengths, counts, alpha),
    )


def _least_share(
    parts: NDArray[np.float64], lengths: NDArray[np.float64], counts: NDArray[np.float64], alpha: float
) -> float:
    """The lower limit of sum(parts) / sum(lengths).

    One more game stands for those not seen: as long as the longest, and with no part. The limit is a
    quantile of the beta distribution with the ratio's mean and variance under the Bayesian bootstrap.
    """
    parts, lengths, counts = np.append(parts, 0), np.append(lengths, lengths.max()), np.append(counts, 1)
    total, games = counts @ lengths, counts.sum()
    share = (counts @ parts) / total
    if not share:
        return 0.0
    variance = (counts @ (parts - share * lengths) ** 2) / total**2 * games / (games + 1)
    size = share * (1 - share) / variance - 1
    return float(special.betaincinv(share * size, (1 - share) * size, alpha))
