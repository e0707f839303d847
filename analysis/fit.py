"""Fitting the danger law to independent gates, and testing the fit."""

from collections.abc import Callable
from typing import TypeAlias

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from cwm.analysis._inputs import ImpossibleInput, numbers, tail, whole
from cwm.analysis.intervals import Interval, around
from cwm.analysis.law import danger_curve, play_cost

Array: TypeAlias = NDArray[np.float64]

#: The limits of the rate, -ln(1 - rarity). They stand for a rarity of 0 and of 1.
_SLOWEST, _FASTEST = 1e-100, 50.0


class Fit(msgspec.Struct, frozen=True):
    """The law, fitted to gates of several sizes."""

    rarity: Interval
    #: The cost of the modules that passed, and the danger at each size. None where no scores were given.
    play_cost: Interval | None
    danger: list[Interval] | None
    deviance: float
    #: The chance of so large a deviance if the law holds. A small one speaks against the law.
    p_value: float


def fit_danger(
    games: ArrayLike,
    passes: ArrayLike,
    gates: ArrayLike,
    scores: ArrayLike | None = None,
    *,
    confidence: float = 0.95,
    resamples: int = 2000,
    seed: int = 0,
) -> Fit:
    """Fit the rarity by likelihood: of `gates[i]` gates of `games[i]` games each, `passes[i]` found nothing.

    `gates` may be one number. `scores` are the mean pair scores of the modules that passed.
    """
    sizes = _counts("games", games, 1)
    runs = _counts("gates", np.full(len(sizes), gates) if np.isscalar(gates) else gates, 1)
    passed = _counts("passes", passes, 0)
    if not len(sizes) == len(passed) == len(runs):
        raise ImpossibleInput("games, passes and gates must be equally long")
    if (passed > runs).any():
        raise ImpossibleInput("there cannot be more passes than gates")
    observed = _Gates(sizes, runs, passed)

    dice, shape = np.random.default_rng(whole("seed", seed)), (whole("resamples", resamples, 1), len(sizes))
    redrawn = dice.binomial(runs.astype(int), np.exp(-observed.rate * sizes), shape).astype(float)
    deviance = float(observed.deviance(observed.rate))
    simulated = _Gates(sizes, runs, redrawn)
    as_large = np.count_nonzero(simulated.deviance(simulated.rate) >= deviance - 1e-9)

    cost = curve = None
    if scores is not None:
        cost, each = play_cost(scores, confidence), 1 - tail(confidence)
        curve = danger_curve(play_cost(scores, each), observed.rarity(each), sizes.tolist())
    return Fit(
        observed.rarity(confidence), cost, curve, max(deviance, 0.0), float(as_large + 1) / (shape[0] + 1)
    )


def _counts(name: str, values: ArrayLike, low: int) -> Array:
    counts = numbers(name, values, low)
    if (counts % 1).any():
        raise ImpossibleInput(f"{name} must be whole numbers")
    return counts


class _Gates:
    """The likelihood of passes [..., size]. Any leading axis holds separate experiments."""

    def __init__(self, sizes: Array, runs: Array, passed: Array) -> None:
        self._sizes, self._runs, self._passed, self._failed = sizes, runs, passed, runs - passed
        #: The likeliest rate of each experiment.
        self.rate = _boundary(self._rising, np.full(passed.shape[:-1], _SLOWEST), np.array(_FASTEST))

    def _rising(self, rate: Array) -> NDArray[np.bool_]:
        exposure = rate[..., None] * self._sizes
        odds = np.exp(-exposure) / -np.expm1(-exposure)
        return np.asarray((self._failed * odds - self._passed) @ self._sizes >= 0)

    def deviance(self, rate: Array) -> Array:
        """Twice the log-likelihood that this rate loses to a free chance of passing at each size."""
        exposure = rate[..., None] * self._sizes
        passes = special.xlogy(self._passed, self._passed / self._runs) + self._passed * exposure
        failures = special.rel_entr(self._failed, self._runs * -np.expm1(-exposure))
        return np.asarray(2 * (passes + failures).sum(axis=-1))

    def rarity(self, confidence: float) -> Interval:
        """The likelihood-ratio interval of one experiment."""
        alpha = tail(confidence)
        drop = special.ndtri(alpha) ** 2
        if not (self._passed.any() and self._failed.any()):
            drop = -2 * np.log(alpha)  # Chi-squared is too narrow at the edge. This limit is exact.
        limit = self.deviance(self.rate) + drop
        low = _boundary(lambda rate: self.deviance(rate) > limit, np.array(_SLOWEST), self.rate)
        high = _boundary(lambda rate: self.deviance(rate) <= limit, self.rate, np.array(_FASTEST))
        estimate, least, most = -np.expm1(-np.array([self.rate, low, high]))
        return around(estimate, least, most) if self._failed.any() else around(0, 0, most)


def _boundary(holds: Callable[[Array], NDArray[np.bool_]], low: Array, high: Array) -> Array:
    """Where a condition stops holding, by bisection on a log scale, for many experiments at once."""
    for _ in range(50):
        middle = np.asarray(np.sqrt(low * high))
        below = holds(middle)
        low, high = np.where(below, middle, low), np.where(below, high, middle)
    return low
