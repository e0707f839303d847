"""The hunt beyond the proof: steered games, and as many random ones as there is work for."""

from collections.abc import Generator
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from cwm.checks.gate import miss_chance, random_games, self_play
from cwm.checks.steering import Hunted, steer
from cwm.contract.settings import Settings
from cwm.contract.streams import stream
from cwm.contract.trail import Route
from cwm.pairing.pair import Pair
from cwm.reports.model import Gate, Hunt, Report
from cwm.running.evidence import Result
from cwm.running.prices import Allowance
from cwm.running.run import Run
from cwm.running.survey import Survey

#: A steered game costs about this many random ones.
STEERED_COST = 4
#: Where games can be kept going they cost far more, and so they stop at this many times their share of moves.
_OVERRUN = 2
#: Steered games share an archive within a job, so its jobs are long and few.
_STEERED_JOBS = 2
#: The games that a job needs to steer at all, and the fewest moves that they are cut to.
_ENOUGH_GAMES, _SHORT_GAME = 40, 150
#: The steered games that go on past what the enumeration of a small game found.
_ONWARD_GAMES = 1000
_PLANNER_GAMES, _PLANNER_SIMULATIONS = 8, 20


class _Plan(NamedTuple):
    #: The steered games of each job, their most moves in all and in each, and the planner's games that lead the way.
    steered: int
    moves: int
    horizon: int
    planned: int
    random: int


def check_hunt(run: Run, report: Report, allowance: Allowance) -> None:
    hunt, gate, prices = report.hunt, report.gate, run.prices
    if hunt is None or (hunt.exhaustive and not hunt.wrong):
        return
    metered = run.spent["gate"] / run.reached["gate"] if run.spent["gate"] and not run.settings.mix else 0
    games = run.settings.hunt_games or allowance.count(max(metered, prices.random_game), least=4)
    plan = _plan(run, gate, games)
    report.repeat_with(hunt_games=games)
    missed_by = gate.games - gate.planner_games if gate and gate.source == "random" and not gate.wrong else 0
    if hunt.exhaustive:  # only for what lies behind its faults, and how likely the gate was to miss them
        plan = (
            plan._replace(steered=min(plan.steered, _ONWARD_GAMES), planned=0)
            if run.survey.is_small
            else plan
        )
        plan = plan._replace(random=plan.random * bool(missed_by))
    parts = hits = sampled = 0
    with run.until_stopped(), closing(_hunt(run, plan)) as hunting:
        for strategy, part, wrong_games in islice(hunting, run.settings.hunt_parts):
            parts, hits, sampled = (
                parts + 1,
                hits + wrong_games,
                sampled + part.games * (strategy == "random"),
            )
            if not hunt.exhaustive:
                _add(hunt, strategy, part)
    if run.clock and run.clock.stopped_by:
        report.repeat_with(hunt_parts=parts)
    if hunt.wrong and missed_by and sampled:
        hunt.gate_miss_chance = miss_chance(hits, sampled, missed_by)


def _plan(run: Run, gate: Gate | None, games: int) -> _Plan:
    """Half of so many random games' work is steered."""
    survey, steered = run.survey, games // (2 * STEERED_COST * _STEERED_JOBS)
    sampled, horizon = games - steered * _STEERED_JOBS * STEERED_COST, usual_horizon(run.survey, run.settings)
    # A few long games would leave nothing to steer, so their work goes to more and shorter ones.
    plies = max(survey.mean_plies, gate.checked / gate.games if gate and gate.games else 0)
    steps = int(0.8 * games * plies / _STEERED_JOBS)
    if steered < (short := min(steps // _SHORT_GAME, _ENOUGH_GAMES)) and horizon > _SHORT_GAME:
        steered, sampled, horizon = short, games // 5, min(horizon, steps // short)
    planned = _PLANNER_GAMES * survey.plans_quickly
    return _Plan(steered, most_steered_moves(steered + planned, plies, horizon), horizon, planned, sampled)


def most_steered_moves(games: int, plies: float, horizon: int) -> int:
    """`plies` is the mean length of a random game."""
    return int(_OVERRUN * STEERED_COST * plies * games) + min(games, _ENOUGH_GAMES) * horizon


def usual_horizon(survey: Survey, settings: Settings) -> int:
    return min(4 * survey.most_plies + 20, 1000, settings.max_plies)


def _hunt(run: Run, plan: _Plan) -> Generator[tuple[str, Hunted, int], None, None]:
    """Each job's strategy and counts, and how many uniformly random games of it were wrong."""
    spent = run.spent["hunt"]  # the meter would take the moves of the planner's games for compared ones
    steering = plan.steered, plan.horizon, plan.planned
    for part in run.spans("hunt", steered_games, _STEERED_JOBS, 1, *steering, unsaid=(plan.moves,)):
        run.spent["hunt"] = spent = spent + part.checked * run.prices.compared_step
        yield "steered", part, 0
    seed, done = stream(run.settings.seed, "hunt", "random"), 0
    for tally in run.spans("hunt", random_games, plan.random, run.prices.random_span, seed):
        games, done = run.reached["hunt"] - done, run.reached["hunt"]
        yield "random", Hunted(games, tally.count.checked, tally.count.wrong), tally.wrong_games


def _add(hunt: Hunt, strategy: str, part: Hunted) -> None:
    hunt.games, hunt.wrong = hunt.games + part.games, hunt.wrong + part.wrong
    hunt.checked[strategy] = hunt.checked.get(strategy, 0) + part.checked


def steered_games(
    pair: Pair, number: int, _: int, games: int, horizon: int, planned: int, moves: int
) -> Result[Hunted]:
    seed = stream(stream(pair.settings.seed, "hunt", "steered"), number)
    leads = planner_routes(pair, planned, seed)
    steered = steer(pair, games + planned, moves, horizon, seed, leads.value)
    steered.witnesses[:0] = leads.witnesses
    return steered


def planner_routes(pair: Pair, games: int, seed: int) -> Result[list[Route]]:
    """Some quick games of the planner against itself on the true game."""
    return self_play(pair, _PLANNER_SIMULATIONS, [stream(seed, game) for game in range(games)])
