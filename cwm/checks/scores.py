"""What rounds of play add up to: a cost in games won, and one in the game's own payoffs."""

from array import array
from collections import Counter
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from cwm.analysis import BettingSequence, Interval, betting_interval, t_interval, wilson
from cwm.reports.model import Play
from cwm.running.survey import Survey

_SCORES = {"wins": 1, "draws": 0.5, "losses": 0, "forfeits": 0}


class Round(Struct, array_like=True):
    """One deal and one set of streams, with the module in each seat in turn.

    A payoff is None where the module forfeited.
    """

    payoffs: list[float | None]
    #: What each is held against: the opponent's payoff in a duel, or else the true game's own in that seat.
    rivals: list[float]

    def outcomes(self) -> list[str]:
        return [
            "forfeits" if got is None else "wins" if got > rival else "losses" if got < rival else "draws"
            for got, rival in zip(self.payoffs, self.rivals, strict=True)
        ]

    def score(self) -> float:
        return sum(_SCORES[outcome] for outcome in self.outcomes()) / len(self.payoffs)


class Cost(NamedTuple):
    """In games, or as a share of the range of the payoffs. For a game of win, draw and loss those are the same."""

    estimate: float
    low: float
    high: float

    @classmethod
    def of(cls, score: Interval, factor: float = 1) -> "Cost":
        """The cost of a mean score, for which ½ is level."""
        return cls(
            *(round(factor * (0.5 - each), 12) + 0.0 for each in (score.estimate, score.high, score.low))
        )


class ScoreSheet:
    def __init__(
        self,
        survey: Survey,
        bounds: tuple[float, float] | None,
        confidence: float,
        horizon: int | None,
        precision: float | None = None,
    ) -> None:
        """`bounds` are true ones on what the game can pay, if any are known. The rest tunes a `BettingSequence`."""
        self._survey, self._confidence = survey, confidence
        self._results: Counter[str] = Counter()
        self._scores, self._sequence = array("d"), BettingSequence(confidence, horizon, precision)
        self._curve: list[tuple[int, float, float, float]] = []
        self.stakes = _Stakes(survey, bounds, BettingSequence(confidence, horizon))

    @property
    def rounds(self) -> int:
        return len(self._scores)

    @property
    def costs(self) -> list[Cost]:
        """So far, by each measure that has an interval."""
        return [Cost.of(self._sequence.interval), *self.stakes.so_far]

    def rounds_for(self, precision: float) -> int:
        """A forecast of the rounds after which the interval is at most twice this wide."""
        scores = np.asarray(self._scores)
        variance = (0.1 + scores.var() * len(scores)) / (1 + len(scores)) if len(scores) else 0.1
        return int(max(7.5 * variance / precision**2, 3 / precision))

    def add(self, played: Round) -> None:
        self._results.update(played.outcomes())
        self._scores.append(played.score())
        self._sequence.add(self._scores[-1])
        self.stakes.add(played)
        if not self._curve or self._results.total() >= 1.05 * self._curve[-1][0]:
            self._curve.append((self._results.total(), *self.costs[0]))

    def play(self, *, fixed: bool) -> Play:
        results, scores, games = self._results, self._scores, self._results.total()
        cost = Cost.of(betting_interval(scores, self._confidence)) if fixed else self.costs[0]
        play = Play(
            games=games,
            wins=results["wins"],
            draws=results["draws"],
            losses=results["losses"],
            forfeits=results["forfeits"],
            cost=cost.estimate,
            low=cost.low,
            high=cost.high,
            confidence=self._confidence,
            scores=scores.tolist(),
            interval="fixed" if fixed else "sequence",
            design="pairs" if self._survey.duel else "arms",
            curve=[*(point for point in self._curve if point[0] < games), (games, *self.costs[0])],
        )
        if self._survey.duel:
            play.wilson = Cost.of(wilson(play.wins + play.draws / 2, games))[1:]
            play.t = Cost.of(t_interval(scores))[1:] if len(scores) > 1 else None
        if self.stakes.matter:
            play.chips, play.payoff_range = (
                self.stakes.in_payoffs(self._confidence if fixed else None),
                self.stakes.bounds,
            )
        return play


class _Stakes:
    """By how much the module's payoffs trail their rivals in each round. A forfeit is paid the least."""

    def __init__(self, survey: Survey, bounds: tuple[float, float] | None, sequence: BettingSequence) -> None:
        low, high = self._range = bounds or survey.payoff_range
        self._usual, self._sequence = {low, (low + high) / 2, high}, sequence
        #: In a duel, what one side loses the other gains, so its lead is twice its cost.
        self._is_duel, self._factor = survey.duel, 1 if survey.duel else 2
        #: Whether there is more to a payoff than win, draw or loss.
        self.matter = survey.has_stakes or not self._usual.issuperset(survey.payoff_range)
        #: They are dropped if a payoff lies outside them, and `broken_by` has that payoff.
        self.bounds, self.broken_by = bounds, list[float]()
        self._shares = array("d")

    def add(self, played: Round) -> None:
        low, high = self._range
        paid = [low if payoff is None else payoff for payoff in played.payoffs]
        forfeited = (payoff is None and self._is_duel for payoff in played.payoffs)
        rivals = [high if lost else rival for lost, rival in zip(forfeited, played.rivals, strict=True)]
        self.matter |= not self._usual.issuperset(paid + rivals)
        if self.bounds and (
            outside := [each for each in paid + rivals if not low - 1e-9 <= each <= high + 1e-9]
        ):
            self.bounds, self.broken_by = None, outside[:1]
        self._shares.append(0.5 + (sum(paid) - sum(rivals)) / len(paid) / (2 * (high - low)))
        if self.bounds:
            self._sequence.add(min(max(self._shares[-1], 0), 1))

    @property
    def so_far(self) -> list[Cost]:
        return [Cost.of(self._sequence.interval, self._factor)] if self.matter and self.bounds else []

    def in_payoffs(self, fixed_confidence: float | None) -> tuple[float, float | None, float | None]:
        """The cost, with limits only if there are true bounds for them to rest on."""
        factor = self._factor * (self._range[1] - self._range[0])
        if not self.bounds:
            return round(factor * (0.5 - float(np.mean(self._shares))), 12) + 0.0, None, None
        shares = np.clip(self._shares, 0, 1)
        score = betting_interval(shares, fixed_confidence) if fixed_confidence else self._sequence.interval
        return Cost.of(score, factor)[:]
