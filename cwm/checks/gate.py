"""The gate: the module against sampled games of the true game."""

from math import inf

import numpy as np

from cwm.analysis import clopper_pearson, error_mass, gate_bound
from cwm.checks.purity import watched
from cwm.checks.recorded import check_records
from cwm.compare.authority import blame
from cwm.compare.tally import Tally
from cwm.compare.twin import Twin
from cwm.compare.twin_step import twin_at
from cwm.contract.abi import OK, STAY, Words
from cwm.contract.errors import ModuleFault
from cwm.contract.native import below, call, entry, mix, words
from cwm.contract.streams import stream
from cwm.contract.trail import DEAL, DEPTH, TREE, Route
from cwm.pairing.pair import Pair
from cwm.planners import arena
from cwm.planners.mcts import planner_for
from cwm.planners.playout import ENDLESS, play_out
from cwm.reports.model import Gate, Report
from cwm.running.evidence import Result
from cwm.running.prices import Allowance
from cwm.running.run import Run


def check_gate(run: Run, report: Report, allowance: Allowance) -> str | None:
    if run.records:
        return check_records(run, report, run.records)
    if run.settings.mix and run.survey.unplannable:
        return run.survey.unplannable
    report.gate = measure_gate(run, allowance)
    report.repeat_with(gate_games=run.reached["gate"] or None)
    return None if report.gate else "no position could be compared"


def measure_gate(run: Run, allowance: Allowance) -> Gate | None:
    settings, prices, tally = run.settings, run.prices, Tally()
    simulations, is_metered = prices.simulations, not (settings.gate_games or settings.mix)
    a_game = prices.random_game + settings.mix * prices.planned_game("play", simulations)
    games = settings.gate_games or allowance.count(0 if is_metered else a_game)
    planned = round(settings.mix * games)
    seed, seconds = stream(settings.seed, "gate"), allowance.seconds if is_metered else inf
    with run.until_stopped():
        for part in run.spans(
            "gate", random_games, games - planned, prices.random_span, seed, seconds=seconds
        ):
            tally += part
    wrong, sampled = tally.wrong_games, run.reached.pop("gate", 0)
    with run.until_stopped():
        span = prices.planned_span(simulations)
        for part in (
            run.spans("gate", planner_games, planned, span, simulations, simulations=simulations)
            if planned
            else ()
        ):
            tally += part
    planned = run.reached.get("gate", 0)
    run.reached["gate"] = sampled + planned
    if not tally.count.checked:
        return None
    gate = Gate(**tally.accuracy(), planner_games=planned, wrong_views=tally.wrong_views)
    if not gate.wrong:
        gate.bound = gate_bound(sampled) if sampled else None
        gate.planner_bound = error_mass(planned) if planned else None
    elif wrong:
        gate.miss_chance = miss_chance(wrong, sampled, sampled)
    return gate


def miss_chance(hits: int, trials: int, games: int) -> tuple[float, float, float]:
    """The chance, low and high, that so many random games miss a fault which `hits` of `trials` others showed."""
    rarity = clopper_pearson(hits, trials)
    return (1 - rarity.estimate) ** games, (1 - rarity.high) ** games, (1 - rarity.low) ** games


@watched
def random_games(pair: Pair, start: int, stop: int, seed: int) -> Result[Tally]:
    """Uniformly random games, each on the stream of its own number. Only what comes before a parting is counted."""
    twin = Twin(pair, onward=True)
    counts = np.zeros((stop - start, 2), np.int64)
    scratch, deals = twin.rows(1).ctypes.data, twin.deals
    status = _random_games(
        twin.step,
        twin.context,
        deals.ctypes.data,
        deals.strides[0],
        len(deals),
        scratch,
        twin.answer.ctypes.data,
        seed,
        start,
        counts.reshape(-1),
    )
    games = [(checked, wrong) for checked, wrong in counts.tolist() if checked]
    return Result(Tally.of(twin, games), twin.witnesses(status))


def planner_games(pair: Pair, start: int, stop: int, simulations: int) -> Result[Tally]:
    """Games of the planner against itself on the true game."""
    seeds = [stream(pair.settings.seed, "mixed gate", game) for game in range(start, stop)]
    twin, games, played = Twin(pair), [], self_play(pair, simulations, seeds)
    for route in played.value:
        before = twin.counts()
        twin.replay(route)
        checked, wrong = (twin.counts() - before)[:2].tolist()
        games.append((checked, wrong))
    return Result(Tally.of(twin, games), played.witnesses + twin.witnesses())


def self_play(pair: Pair, simulations: int, seeds: list[int]) -> Result[list[Route]]:
    """A game of the planner against itself on the true game for each seed, unless a module by itself fails in it."""
    found, planner = Result(list[Route]()), planner_for(pair.settings, simulations)
    for seed in seeds:
        try:
            found.value.append(arena.play(planner, pair.starts(seed % len(pair.deals))[1], seed).route)
        except ModuleFault as fault:
            found.witnesses.append(blame(pair, fault, pair.trail.route))
    return found


@entry
def _random_games(
    step: int,
    context: int,
    deals: int,
    stride: int,
    deal_count: int,
    scratch: int,
    answer: int,
    seed: int,
    start: int,
    counts: Words,
) -> int:
    """`counts` gets the positions checked and wrong in each game."""
    twin = twin_at(context)
    trail = words(twin.trail)
    for game in range(len(counts) // 2):
        checked, wrong = twin.checked, twin.wrong
        dice = mix(seed ^ mix(start + game))
        trail[DEAL], trail[DEPTH], trail[TREE] = below(dice, deal_count), 0, -1
        status = call(step, context, deals + trail[DEAL] * stride, STAY, scratch, answer, 0)
        if status == OK:
            status = play_out(step, context, scratch, scratch, answer, twin.trail, dice)
        counts[2 * game], counts[2 * game + 1] = twin.checked - checked, twin.wrong - wrong
        if status == ENDLESS or (status != OK and not twin.alone):
            return status
    return OK
