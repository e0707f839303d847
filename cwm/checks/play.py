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


class Round(Struct, array_like=True):
    """One deal and one set of streams, with the module in each seat in turn.

    A payoff is None where the module forfeited.
    """

    payoffs: list[float | None]
    #: What each is held against: the opponent's payoff in a duel, or else the true game's own in that seat.
    rivals: list[float]


def run_play(
    session: Session, budget: Budget, survey: Survey, *, confidence: float = 0.95, fixed: bool = False
) -> Play:
    """Play the count that the user gave or, if `fixed`, the whole budget; or else until the answer is clear."""
    fixed, seats = fixed or session.settings.play_games is not None, survey.players
    low, high = survey.payoff_range
    results: Counter[str] = Counter()
    scores, chips, sequence = array("d"), array("d"), BettingSequence(confidence)
    curve: list[tuple[int, float, float, float]] = []
    # A duel scores 1, ½, 0, so its cost is ½ - score. Two arms differ by -1 to 1, which is scored alike.
    stretch = 1 if survey.duel else 2

    def cost(score: Interval) -> tuple[float, float, float]:
        return stretch * (0.5 - score.estimate), stretch * (0.5 - score.high), stretch * (0.5 - score.low)

    def share(payoff: float) -> float:
        return min(max((payoff - low) / (high - low), 0), 1)

    rounds, span = -(-budget.play_games // seats), -(-budget.game_span // seats)
    if session.settings.play_games not in (None, rounds * seats):
        session.notes.add(
            f"The module takes each seat in turn, so play was rounded up to {rounds * seats} games."
        )
    with closing(
        session.spans("play", played_rounds, rounds, span, budget.simulations, survey.duel)
    ) as spans:
        for played in chain.from_iterable(spans):
            games = [
                (low if got is None else got, rival, got is None)
                for got, rival in zip(played.payoffs, played.rivals, strict=True)
            ]
            signs = [-1 if forfeit else (got > rival) - (got < rival) for got, rival, forfeit in games]
            results.update(
                "forfeits" if game[2] else ("draws", "wins", "losses")[sign]
                for game, sign in zip(games, signs, strict=True)
            )
            edges = signs if survey.duel else [share(got) - share(rival) for got, rival, _ in games]
            scores.append(0.5 + sum(edges) / (2 * seats))
            chips.append(sum(share(got) for got, _, _ in games) / seats if survey.duel else scores[-1])
            sequence.add(scores[-1])
            now = cost(sequence.interval)
            if not curve or results.total() >= 1.05 * curve[-1][0]:
                curve.append((results.total(), *now))
            if not fixed and _is_clear(now, session.settings.max_cost):
                break
    if curve[-1][0] != results.total():
        curve.append((results.total(), *now))

    estimate, lower, upper = cost(betting_interval(scores, confidence)) if fixed else now
    play = Play(
        games=results.total(),
        wins=results["wins"],
        draws=results["draws"],
        losses=results["losses"],
        forfeits=results["forfeits"],
        cost=estimate,
        low=lower,
        high=upper,
        interval="fixed" if fixed else "sequence",
        design="pairs" if survey.duel else "arms",
        curve=curve,
    )
    if survey.duel:
        play.wilson = cost(wilson(play.wins + play.draws / 2, play.games))[1:]
        play.t = cost(t_interval(scores))[1:] if len(scores) > 1 else None
    if survey.chips:
        in_chips = (betting_interval if fixed else betting_sequence)(chips, confidence)
        estimate, lower, upper = (round((high - low) * value, 12) + 0.0 for value in cost(in_chips))
        play.chips = estimate, lower, upper
    return play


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
