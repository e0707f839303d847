"""The play check: the planner on the module meets the same planner on the true game."""

from array import array
from collections import Counter
from contextlib import closing
from itertools import chain

from msgspec import Struct

from cwm.analysis import BettingSequence, Interval, betting_interval, betting_sequence, t_interval, wilson
from cwm.checks.bench import Bench
from cwm.checks.budget import Budget
from cwm.checks.session import Session
from cwm.checks.survey import Survey
from cwm.contract.streams import stream
from cwm.planners import arena
from cwm.reports.model import Play

#: Play with no count given stops once the cost is shown to be above 0, or under this.
NEGLIGIBLE = 0.01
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


class CutShort(KeyboardInterrupt):
    """Ctrl-C during play, with the games so far. The confidence sequence holds wherever it stops."""

    def __init__(self, play: Play) -> None:
        super().__init__()
        self.play = play


def run_play(
    session: Session, budget: Budget, survey: Survey, *, confidence: float = 0.95, fixed: bool = False
) -> Play:
    """Play the count that the user gave or, if `fixed`, the whole budget; or else until the answer is clear."""
    fixed, seats = fixed or session.settings.play_games is not None, survey.players
    rounds, span = -(-budget.play_games // seats), -(-budget.game_span // seats)
    if session.settings.play_games not in (None, rounds * seats):
        session.notes.add(
            f"The module takes each seat in turn, so play was rounded up to {rounds * seats} games."
        )
    sheet = _ScoreSheet(survey, confidence)
    spans = session.spans("play", played_rounds, rounds, span, budget.simulations, survey.duel)
    try:
        with closing(spans):
            for played in chain.from_iterable(spans):
                sheet.add(played)
                if not fixed and _is_clear(_cost(sheet.sequence.interval), session.settings.max_cost):
                    break
    except KeyboardInterrupt:
        if not sheet.sequence.count:
            raise
        raise CutShort(sheet.play(fixed=False)) from None
    if survey.chips and not sheet.chips.in_range:
        session.notes.add("Planners' payoffs left the range of random games, so no cost is given in payoffs.")
    return sheet.play(fixed=fixed)


class _ScoreSheet:
    def __init__(self, survey: Survey, confidence: float) -> None:
        self._survey, self._confidence = survey, confidence
        self._results: Counter[str] = Counter()
        self._scores = array("d")
        self._curve: list[tuple[int, float, float, float]] = []
        self.sequence, self.chips = BettingSequence(confidence), _Chips(survey)

    def add(self, played: Round) -> None:
        outcomes = played.outcomes()
        self._results.update(outcomes)
        self._scores.append(sum(_SCORES[outcome] for outcome in outcomes) / len(outcomes))
        self.chips.add(played)
        self.sequence.add(self._scores[-1])
        if not self._curve or self._results.total() >= 1.05 * self._curve[-1][0]:
            self._curve.append((self._results.total(), *_cost(self.sequence.interval)))

    def play(self, *, fixed: bool) -> Play:
        results, scores, games = self._results, self._scores, self._results.total()
        so_far = _cost(self.sequence.interval)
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
            interval="fixed" if fixed else "sequence",
            design="pairs" if self._survey.duel else "arms",
            curve=[*(point for point in self._curve if point[0] < games), (games, *so_far)],
        )
        if self._survey.duel:
            play.wilson = _cost(wilson(play.wins + play.draws / 2, games))[1:]
            play.t = _cost(t_interval(scores))[1:] if len(scores) > 1 else None
        if self._survey.chips and self.chips.in_range:
            interval = betting_interval if fixed else betting_sequence
            play.chips = self.chips.cost(interval(self.chips.shares, self._confidence))
        return play


def _cost(score: Interval) -> tuple[float, float, float]:
    return 0.5 - score.estimate, 0.5 - score.high, 0.5 - score.low


class _Chips:
    """The rounds' payoffs as numbers from 0 to 1, with ½ for level. A forfeit is paid the least."""

    def __init__(self, survey: Survey) -> None:
        self._low, self._high = survey.payoff_range
        self._duel = survey.duel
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


def _is_clear(cost: tuple[float, float, float], max_cost: float | None) -> bool:
    _, low, high = cost
    return low > (max_cost or 0) or high < (max_cost or NEGLIGIBLE)


def played_rounds(bench: Bench, start: int, stop: int, simulations: int, duel: bool) -> list[Round]:
    pair, planner, twin = bench.ready, bench.planner(simulations), bench.twin()
    rounds = []
    for number in range(start, stop):
        seed = stream(bench.settings.seed, "play", number)
        deal = seed % len(pair.deals)
        mine, truth = pair.deals[deal]
        with pair.reference():
            alone = None if duel else arena.play(planner, pair.game, deal, truth, seed).payoffs
            outcomes = [
                arena.play(
                    planner,
                    pair.game,
                    deal,
                    truth,
                    seed,
                    arena.Believer(pair.module, mine, pair.same_layout),
                    seat,
                )
                for seat in range(len(pair.game.players))
            ]
        for path, fault in {outcome.path: outcome.forfeit for outcome in outcomes}.items():
            if fault is None:
                twin.replay(path)
            elif len(bench.witnesses) < 4:
                bench.blame(fault, path)
        payoffs = [
            None if outcome.forfeit else outcome.payoffs[seat] for seat, outcome in enumerate(outcomes)
        ]
        rivals = [
            0 if outcome.forfeit else outcome.payoffs[seat - 1] for seat, outcome in enumerate(outcomes)
        ]
        rounds.append(Round(payoffs, alone or rivals))
    return rounds
