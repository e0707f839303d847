"""The play check: the planner on the module meets the same planner on the true game."""

from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from math import inf

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cwm.analysis import BettingSequence, Interval, betting_interval, betting_sequence, t_interval, wilson
from cwm.compare.authority import blame
from cwm.compare.twin import Twin
from cwm.contract.finding import Finding
from cwm.contract.settings import Settings
from cwm.contract.streams import stream
from cwm.pairing.pair import Pair
from cwm.planners import arena
from cwm.reports.model import Play
from cwm.running.budget import WHOLE
from cwm.running.evidence import Found
from cwm.running.own_planner import planner_of
from cwm.running.run import Run
from cwm.running.sizing import Sizing

#: Play with no count given stops once the cost is shown to be above 0, or under this.
NEGLIGIBLE = 0.01
#: The confidence at which a cost above 0 fails a module in which nothing else was found.
_CERTAIN = 0.9999
#: An interval that holds 0 and is wider than this is inconclusive. The second is a precision that would settle it.
_WIDEST, _SETTLING = 0.15, 0.05
#: The most games, and the most work for one game in each seat, in play that has no count.
_MOST_GAMES, LONGEST_ROUND = 10**9, 20
#: The most games by default for the user's planner, whose own work cannot be metered.
_MOST_OWN_GAMES = 200
_UNSTEADY = (
    "The planner {} is not deterministic for its seed, so a right module no longer costs exactly 0, and this run "
    "cannot be repeated. Draw from random.Random(seed), and keep no count or clock between choices."
)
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


class CutShort(KeyboardInterrupt):
    """Ctrl-C during play, with the games so far. The confidence sequence holds wherever it stops."""

    def __init__(self, play: Play) -> None:
        super().__init__()
        self.play = play


def run_plays(run: Run) -> Iterator[Play]:
    """Play at each count of simulations, with the work that the other stages have left."""
    settings, strengths = run.settings, run.settings.strengths or (run.budget.simulations,)
    left = max(WHOLE * run.rates.effort - sum(run.spent.values()), run.rates.share("play"))
    # To show a cost under a limit takes what it takes.
    left *= 3 if settings.max_cost else 1
    costs = [run.rates.planned_game("play", simulations) for simulations in strengths]
    for simulations, cost in zip(strengths, costs, strict=True):  # each plays about as many games
        yield run_play(run, simulations, left * cost / sum(costs), guarded=True)


def why_unplayable(run: Run) -> str | None:
    """A default check does not begin games that it could not finish in time."""
    settings, simulations = run.settings, run.budget.simulations
    seconds = run.sizing.players * run.rates.planned_game("play", simulations) * (1 if run.sizing.duel else 2)
    counted = settings.play_games or settings.play_limit or settings.simulations
    asked = counted or settings.precision or settings.max_cost or settings.checks == ("play",)
    if asked or not run.budget.metered or seconds < LONGEST_ROUND * run.rates.effort:
        return None
    strength = f"with {settings.planner}" if settings.own_planner else f"at {simulations} simulations a move"
    return (
        f"one game in each seat would take about {seconds:,.0f} s {strength}. "
        f"Ask for it with --play-games {run.sizing.players}"
    )


def run_play(
    run: Run,
    simulations: int | None = None,
    share: float | None = None,
    *,
    confidence: float = 0.95,
    guarded: bool = False,
) -> Play:
    """Play until the answer is clear or a share of work is spent. With no share, play the budget's fixed count.

    If `guarded`, a cost above 0 that no finding explains is stated only at the confidence that would fail the module.
    """
    settings, sizing, budget, seats = run.settings, run.sizing, run.budget, run.sizing.players
    simulations = simulations or budget.simulations
    fixed = share is None or settings.play_games is not None
    open_ended = not fixed and budget.metered and settings.play_limit is None
    games = budget.play_games if fixed or not (open_ended or settings.play_limit) else _most_games(settings)
    span = budget.game_span if simulations == budget.simulations else run.rates.game_span(simulations)
    rounds, spent_before = -(-games // seats), run.spent["play"]
    if (settings.play_games or settings.play_limit) not in (None, rounds * seats):
        run.evidence.notes.add(
            f"The module takes each seat in turn, so play was rounded up to {rounds * seats} games."
        )
    strength = {"planner": settings.planner} if settings.own_planner else {"simulations": simulations}
    usual = _ScoreSheet(sizing, confidence, _horizon(run, simulations))
    strict = _ScoreSheet(sizing, _CERTAIN, None) if guarded and not run.evidence.witnesses else None

    def sheet_for(least_cost: float) -> _ScoreSheet:
        return strict if strict and least_cost > 0 and not run.evidence.witnesses else usual

    spans = run.spans(
        "play", played_rounds, rounds, -(-span // seats), simulations, sizing.duel,
        share=share if share and open_ended and not settings.precision else inf,
        simulations=simulations,
        goal=partial(usual.rounds_for, settings.precision) if settings.precision else None,
    )  # fmt: skip
    try:
        with closing(spans):
            for played in chain.from_iterable(spans):
                for sheet in filter(None, (usual, strict)):
                    sheet.add(played)
                spent = open_ended and run.spent["play"] - spent_before >= (share or 0)
                if not fixed and _is_clear(sheet_for(usual.so_far[1]).so_far, settings, spent=spent):
                    break
    except KeyboardInterrupt:
        if not usual.sequence.count:
            raise
        raise CutShort(replace(usual.play(fixed=False), **strength)) from None
    if sizing.chips and not usual.chips.in_range:
        run.evidence.notes.add(
            "Planners' payoffs left the range of random games, so no cost is given in payoffs."
        )
    play = replace(sheet_for(usual.play(fixed=fixed).least_cost).play(fixed=fixed), **strength)
    settled = play.low > 0 or play.high < (settings.max_cost or 0) or settings.precision
    if not settled and play.high - play.low > _WIDEST:
        precision = min(_SETTLING, (settings.max_cost or 1) / 2)
        metered = (run.spent["play"] - spent_before) / run.reached["play"]
        a_round = metered or seats * run.rates.planned_game("play", simulations)
        play.inconclusive = precision, round(a_round * usual.rounds_for(precision), 1)
    return play


def _most_games(settings: Settings) -> int:
    if settings.own_planner and not (settings.play_limit or settings.precision or settings.max_cost):
        return max(int(_MOST_OWN_GAMES * (settings.effort or 1)), 1)
    return settings.play_limit or _MOST_GAMES


def _horizon(run: Run, simulations: int) -> int | None:
    """The rounds at which the interval should be tightest. It must not depend on what other stages have done."""
    if run.settings.precision:
        return int(0.5 / run.settings.precision**2)
    if run.settings.max_cost or not run.budget.metered:
        return None
    a_round = run.sizing.players * run.rates.planned_game("play", simulations)
    return max(int(min(2 * run.rates.share("play") / a_round, 1000)), 1)


def cost_finding(sizing: Sizing) -> Finding:
    """Every answer was right, and yet the module's planner does worse: its guesses must have other odds."""
    message = "makes a planner lose: its play cost is shown to be above 0 at a level of 1 in 10,000"
    return Finding(
        function=sizing.guesser, kind="knowledge", reason="costs", message=message, checks=["play"]
    )


class _ScoreSheet:
    def __init__(self, sizing: Sizing, confidence: float, horizon: int | None) -> None:
        self._sizing, self._confidence = sizing, confidence
        self._results: Counter[str] = Counter()
        self._scores = array("d")
        self._curve: list[tuple[int, float, float, float]] = []
        self.sequence, self.chips = BettingSequence(confidence, horizon), _Chips(sizing)

    @property
    def so_far(self) -> tuple[float, float, float]:
        return _cost(self.sequence.interval)

    def rounds_for(self, precision: float) -> int:
        """A forecast of the rounds after which the interval is at most twice this wide."""
        scores = np.asarray(self._scores)
        variance = (0.1 + scores.var() * len(scores)) / (1 + len(scores)) if len(scores) else 0.1
        return int(max(10 * variance / precision**2, 3 / precision))

    def add(self, played: Round) -> None:
        self._results.update(played.outcomes())
        self._scores.append(played.score())
        self.chips.add(played)
        self.sequence.add(self._scores[-1])
        if not self._curve or self._results.total() >= 1.05 * self._curve[-1][0]:
            self._curve.append((self._results.total(), *self.so_far))

    def play(self, *, fixed: bool) -> Play:
        results, scores, games = self._results, self._scores, self._results.total()
        so_far = self.so_far
        cost, low, high = _cost(betting_interval(scores, self._confidence)) if fixed else so_far
        play = Play(
            games=games,
            wins=results["wins"],
            draws=results["draws"],
            losses=results["losses"],
            forfeits=results["forfeits"],
            cost=cost,
            low=low,
            high=high,
            confidence=self._confidence,
            scores=scores.tolist(),
            interval="fixed" if fixed else "sequence",
            design="pairs" if self._sizing.duel else "arms",
            curve=[*(point for point in self._curve if point[0] < games), (games, *so_far)],
        )
        if self._sizing.duel:
            play.wilson = _cost(wilson(play.wins + play.draws / 2, games))[1:]
            play.t = _cost(t_interval(scores))[1:] if len(scores) > 1 else None
        if self._sizing.chips and self.chips.in_range:
            interval = betting_interval if fixed else betting_sequence
            play.chips = self.chips.cost(interval(self.chips.shares, self._confidence))
        return play


def _cost(score: Interval) -> tuple[float, float, float]:
    return 0.5 - score.estimate, 0.5 - score.high, 0.5 - score.low


class _Chips:
    """The rounds' payoffs as numbers from 0 to 1, with ½ for level. A forfeit is paid the least."""

    def __init__(self, sizing: Sizing) -> None:
        self._low, self._high = sizing.payoff_range
        self._duel = sizing.duel
        self.shares = array("d")
        #: Whether every payoff lay in the range, without which the interval would not hold.
        self.in_range = True

    def add(self, played: Round) -> None:
        payoffs = [self._low if payoff is None else payoff for payoff in played.payoffs]
        rivals = [self._low + self._high - payoff for payoff in payoffs] if self._duel else played.rivals
        self.in_range &= all(self._low <= payoff <= self._high for payoff in (*payoffs, *rivals))
        lead = (sum(payoffs) - sum(rivals)) / len(payoffs)
        self.shares.append(min(max(0.5 + lead / (2 * (self._high - self._low)), 0), 1))

    def cost(self, share: Interval) -> tuple[float, float, float]:
        """In a duel, what one side loses the other gains, so its lead counts double."""
        scale = (self._high - self._low) * (1 if self._duel else 2)
        cost, low, high = (round(scale * value, 12) + 0.0 for value in _cost(share))
        return cost, low, high


def _is_clear(cost: tuple[float, float, float], settings: Settings, *, spent: bool) -> bool:
    """A narrow interval that still holds the limit on the cost is clear only once play's share is spent."""
    _, low, high = cost
    decided = low > (settings.max_cost or 0) or high < (settings.max_cost or NEGLIGIBLE)
    if settings.precision:
        return high - low <= 2 * settings.precision and (decided or spent or not settings.max_cost)
    return decided


def played_rounds(pair: Pair, start: int, stop: int, simulations: int, duel: bool) -> Found[list[Round]]:
    found, planner, twin = Found(list[Round]()), planner_of(pair, simulations), Twin(pair)
    # Once in a job, where the games of a round differ, the user's planner has to repeat one.
    doubted = pair.settings.own_planner
    for number in range(start, stop):
        seed = stream(pair.settings.seed, "play", number)
        mine, truth = pair.starts(seed % len(pair.deals))
        alone = None if duel else arena.play(planner, truth, seed)
        guests = [arena.Guest(mine, seat, pair.same_layout) for seat in range(len(pair.game.players))]
        outcomes = [arena.play(planner, truth, seed, guest) for guest in guests]
        if doubted and len({outcome.route for outcome in (*outcomes, alone) if outcome}) > 1:
            doubted = False
            if arena.play(planner, truth, seed, guests[0]).route != outcomes[0].route:
                found.notes.append(_UNSTEADY.format(pair.settings.planner))
        for route, fault in {outcome.route: outcome.forfeit for outcome in outcomes}.items():
            if fault is None:
                twin.replay(route)
            elif len(found.witnesses) < 4:
                found.witnesses.append(blame(pair, fault, route))
        payoffs = [None if game.forfeit else game.payoffs[seat] for seat, game in enumerate(outcomes)]
        rivals = [0 if game.forfeit else game.payoffs[seat - 1] for seat, game in enumerate(outcomes)]
        found.value.append(Round(payoffs, alone.payoffs if alone else rivals))
    found.witnesses += twin.witnesses()
    return found
