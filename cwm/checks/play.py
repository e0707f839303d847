"""The play check: the planner on the module meets the same planner on the true game."""

import re
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import chain
from math import inf

from msgspec.structs import replace

from cwm.checks.proof import enumerate_states, follows_from_proof
from cwm.checks.scores import Cost, Round, ScoreSheet
from cwm.compare.authority import blame
from cwm.compare.twin import Twin
from cwm.contract.cursor import Cursor
from cwm.contract.errors import Fault
from cwm.contract.finding import Finding
from cwm.contract.settings import Settings
from cwm.contract.streams import stream
from cwm.pairing.guesses import counterpart
from cwm.pairing.pair import Pair
from cwm.planners import arena
from cwm.reports.model import Play, Report
from cwm.running.evidence import Result
from cwm.running.own_planner import planner_of
from cwm.running.prices import Allowance
from cwm.running.run import Run

#: Play with no count stops once the cost is shown to be under the first, or above 0 and known to within the second.
_NEGLIGIBLE, _KNOWN_WELL = 0.01, 0.025
#: The confidence at which a cost above 0 fails a module in which nothing else was found.
_CERTAIN = 0.9999
#: An interval that holds 0 and is wider than this is inconclusive. The second is a precision that would settle it.
_WIDEST, _SETTLING = 0.15, 0.05
#: The most games, and the most work for one game in each seat, in play that has no count.
_MOST_GAMES, LONGEST_ROUND = 10**9, 20
#: The most games by default for the user's planner, whose own work cannot be metered.
_MOST_OWN_GAMES = 200
#: To show a cost under a limit takes what it takes: so many times the usual work.
_PATIENCE = 3
#: The work of enumerating a game for the bounds of its payoffs.
_BOUNDING = 1.0
_UNSTEADY = (
    "The planner {} is not deterministic for its seed, so a right module no longer costs exactly 0, and this run "
    "cannot be repeated. Draw from random.Random(seed), and keep no count or clock between choices."
)


def check_play(run: Run, report: Report, allowance: Allowance) -> str | None:
    """Play at each count of simulations, about as many games at each."""
    settings, strengths = run.settings, run.settings.strengths or (run.prices.simulations,)
    if follows_from_proof(run, report) and not (
        run.survey.unplannable or settings.play_games or settings.play_limit
    ):
        plays = [Play.proved(simulations, duel=run.survey.duel) for simulations in strengths]
    elif reason := why_unplayable(run):
        return reason
    else:
        seconds = allowance.seconds * (_PATIENCE if settings.max_cost else 1)
        costs = {simulations: run.prices.planned_game("play", simulations) for simulations in strengths}
        played = (
            measure_play(run, each, seconds * cost / sum(costs.values()), guarded=True)
            for each, cost in costs.items()
        )
        plays = list(filter(None, played))
    if not plays:
        return "no game was finished"
    report.play, report.plays = plays[-1], plays if settings.strengths else []
    if len(strengths) == 1 and report.play.games and report.play.interval == "sequence":
        report.repeat_with(play_games=None, play_limit=report.play.games)
    if any(play.least_cost > 0 for play in plays) and not (run.evidence.witnesses or report.findings):
        report.findings.append(_cost_finding(run))
    return None


def is_asked_for(settings: Settings) -> bool:
    """Whether the user has said how much play they want."""
    counted = settings.play_games or settings.play_limit or settings.simulations
    return bool(counted or settings.precision or settings.max_cost)


def why_unplayable(run: Run) -> str | None:
    """A default check does not begin games that it could not finish in time."""
    settings, simulations = run.settings, run.prices.simulations
    if run.task.game is None:
        return "there is no game to play against"
    if run.survey.unplannable:
        return run.survey.unplannable
    seconds = run.prices.round_of_play(simulations)
    if (
        is_asked_for(settings)
        or settings.checks == ("play",)
        or seconds < LONGEST_ROUND * (settings.effort or 1)
    ):
        return None
    strength = f"with {settings.planner}" if settings.own_planner else f"at {simulations} simulations a move"
    return (
        f"one game in each seat would take about {seconds:,.0f} s {strength}. "
        f"Ask for it with --play-games {run.survey.players}"
    )


def measure_play(
    run: Run, simulations: int, seconds: float = inf, *, confidence: float = 0.95, guarded: bool = False
) -> Play | None:
    """Play the user's count of games; or else until the answer is clear, or so much work is spent.

    If `guarded`, a cost above 0 that no finding explains is stated only at the confidence that would fail the module.
    None if the check was stopped before any round was over.
    """
    settings, survey, seats = run.settings, run.survey, run.survey.players
    rounds, spent_before = _most_rounds(run), run.spent["play"]
    seconds = inf if settings.play_games or settings.play_limit else seconds
    sheets = []
    with run.until_stopped():
        bounds = _payoff_bounds(run)
        goal = None if settings.max_cost else settings.precision  # to decide a limit may take a narrower one
        sheets.append(ScoreSheet(survey, bounds, confidence, _horizon(run, simulations), goal))
        sheets += (
            [ScoreSheet(survey, bounds, _CERTAIN, None)] if guarded and not run.evidence.witnesses else []
        )
        spans = run.spans(
            "play", played_rounds, rounds, -(-run.prices.planned_span(simulations) // seats), simulations, survey.duel,
            unsaid=("inference" in run.evidence.established,),
            seconds=inf if settings.precision else seconds,
            simulations=simulations,
            goal=partial(sheets[0].rounds_for, settings.precision) if settings.precision else None,
        )  # fmt: skip
        with closing(spans):
            for played in chain.from_iterable(spans):
                for sheet in sheets:
                    sheet.add(played)
                is_spent = run.spent["play"] - spent_before >= seconds
                if not settings.play_games and is_clear(
                    _fitting(run, sheets).costs, settings, is_spent=is_spent
                ):
                    break
    if not sheets or not sheets[0].rounds:
        return None
    fixed = settings.play_games is not None and sheets[0].rounds == rounds
    play = sheets[0].play(fixed=fixed)
    if play.least_cost > 0 and not run.evidence.witnesses:
        play = sheets[-1].play(fixed=fixed)
    _remark(run, play, sheets[0], (run.spent["play"] - spent_before) / run.reached["play"])
    return (
        replace(play, planner=settings.planner)
        if settings.own_planner
        else replace(play, simulations=simulations)
    )


def _fitting(run: Run, sheets: list[ScoreSheet]) -> ScoreSheet:
    """The stricter sheet, if there is one and a cost above 0 would be the only thing against the module."""
    is_costly = any(cost.low > 0 for cost in sheets[0].costs)
    return sheets[-1] if is_costly and not run.evidence.witnesses else sheets[0]


def is_clear(costs: list[Cost], settings: Settings, *, is_spent: bool) -> bool:
    """Whether more games could not change what the report says."""
    limit, width = settings.max_cost, costs[0].high - costs[0].low
    is_over = any(cost.low > (limit or 0) for cost in costs)
    is_under = all(cost.high < (limit or _NEGLIGIBLE) for cost in costs)
    # A narrow interval that still holds the limit is clear only once the work is spent.
    if settings.precision:
        return width <= 2 * settings.precision and (is_over or is_under or is_spent or not limit)
    return is_under or (is_over and (bool(limit) or width <= 2 * _KNOWN_WELL))


def _remark(run: Run, play: Play, sheet: ScoreSheet, seconds_a_round: float) -> None:
    settings = run.settings
    for payoff in sheet.stakes.broken_by:
        run.evidence.notes.add(
            f"The game paid {payoff:g}, outside its stated range, so the cost in payoffs has no interval."
        )
    is_settled = play.low > 0 or play.high < (settings.max_cost or 0) or settings.precision
    if not is_settled and play.high - play.low > _WIDEST:
        precision = min(_SETTLING, (settings.max_cost or 1) / 2)
        play.inconclusive = precision, round(seconds_a_round * sheet.rounds_for(precision), 1)


def _most_rounds(run: Run) -> int:
    settings, seats = run.settings, run.survey.players
    counted = settings.play_games or settings.play_limit
    if counted and counted % seats:
        rounded = counted - counted % seats + seats
        run.evidence.notes.add(
            f"The module takes each seat in turn, so play was rounded up to {rounded} games."
        )
    is_unmetered = settings.own_planner and not (settings.precision or settings.max_cost)
    games = counted or (
        max(int(_MOST_OWN_GAMES * (settings.effort or 1)), 1) if is_unmetered else _MOST_GAMES
    )
    return -(-games // seats)


def _horizon(run: Run, simulations: int) -> int | None:
    """The rounds at which the interval should be tightest. It must not depend on what other stages have done."""
    if run.settings.precision:
        return int(0.5 / run.settings.precision**2)
    if run.settings.max_cost:
        return None
    return max(
        int(min(LONGEST_ROUND * (run.settings.effort or 1) / run.prices.round_of_play(simulations), 1000)), 1
    )


def _payoff_bounds(run: Run) -> tuple[float, float] | None:
    """The user's, the game's own, or those of an enumeration. Games that were sampled give no true bound."""
    if bounds := run.settings.payoff_range or run.survey.payoff_bounds:
        return bounds
    if not (run.survey.has_stakes or run.settings.max_cost):
        return None
    positions = _BOUNDING * (run.settings.effort or 1) * 1e9 / (2 * run.survey.game.audited_step)
    return run.do(
        "play", enumerated_bounds, int(max(positions, 20_000 * run.survey.is_small * run.survey.patience))
    )


def enumerated_bounds(pair: Pair, positions: int) -> Result[tuple[float, float] | None]:
    game = enumerate_states(pair.by_itself(pair.loaded_game, "own"), positions).value
    return Result(game.payoffs if game.finished and game.payoffs[0] < game.payoffs[1] else None)


def _cost_finding(run: Run) -> Finding:
    """Every answer was right, and yet the module's planner does worse: its guesses must have other odds."""
    message = "makes a planner lose: its play cost is shown to be above 0 at a level of 1 in 10,000"
    return Finding(
        function=run.survey.guesser, kind="knowledge", reason="costs", message=message, checks=["play"]
    )


def played_rounds(
    pair: Pair, start: int, stop: int, simulations: int, duel: bool, guesses_alike: bool = False
) -> Result[list[Round]]:
    """Where the two sides are known to guess alike, the module's planner is given the game's own guesses."""
    result, planner, twin = Result(list[Round]()), planner_of(pair, simulations), Twin(pair)
    # Once in a job, where the games of a round differ, the user's planner has to repeat one.
    doubted = pair.settings.own_planner
    borrow: Callable[[Cursor], Cursor | None] | None = (
        partial(_for_the_module, pair) if guesses_alike else None
    )
    for number in range(start, stop):
        seed = stream(pair.settings.seed, "play", number)
        mine, truth = pair.starts(seed % len(pair.deals))
        alone = None if duel else arena.play(planner, truth, seed)
        guests = [arena.Guest(mine, seat, pair.same_layout, borrow) for seat in range(len(pair.game.players))]
        outcomes = [arena.play(planner, truth, seed, guest) for guest in guests]
        if doubted and len({outcome.route for outcome in (*outcomes, alone) if outcome}) > 1:
            doubted = False
            if arena.play(planner, truth, seed, guests[0]).route != outcomes[0].route:
                result.notes.append(_UNSTEADY.format(pair.settings.planner))
        for route, fault in {outcome.route: outcome.forfeit for outcome in outcomes}.items():
            if fault is None:
                twin.replay(route)
                continue
            result.notes.append(_why_forfeited(fault))
            if len(result.witnesses) < 4:
                result.witnesses.append(blame(pair, fault, route))
        payoffs = [None if game.forfeit else game.payoffs[seat] for seat, game in enumerate(outcomes)]
        rivals = [0 if game.forfeit else game.payoffs[seat - 1] for seat, game in enumerate(outcomes)]
        result.value.append(Round(payoffs, alone.payoffs if alone else rivals))
    result.witnesses += twin.witnesses()
    return result


def _why_forfeited(fault: Fault) -> str:
    """Without a game's particulars, so that each cause is noted once."""
    causes = {
        "illegal": "offers an illegal action" if fault.reason else "lacks a legal action",
        "raises": fault.message.partition(":")[0],
        "stuck": "gives no action although the game is not over",
    }
    if wanted := fault.message.partition(" where it should give ")[2]:
        causes["invalid"] = f"does not give {wanted}"
    elif not re.search(r"[\d\[{]", fault.message):
        causes["invalid"] = fault.message
    cause = causes.get(fault.kind, f"breaks the contract ({fault.kind})")
    return f"Games in play were forfeited because {fault.function} {cause}."


def _for_the_module(pair: Pair, guess: Cursor) -> Cursor | None:
    state, route = counterpart(pair, guess)
    return None if state is None else Cursor(pair.module, state, route)
