"""The gate: the module against sampled games of the true game."""

import numpy as np

from cwm.analysis import clopper_pearson, error_mass, gate_bound
from cwm.checks.bench import Bench
from cwm.checks.budget import Budget
from cwm.checks.session import Session
from cwm.checks.tally import Tally
from cwm.checks.twin import Twin
from cwm.checks.twin_step import twin_at
from cwm.contract.abi import OK, STAY, Words
from cwm.contract.errors import Fault
from cwm.contract.native import below, call, entry, mix, words
from cwm.contract.streams import stream
from cwm.contract.trail import DEAL, DEPTH, TREE
from cwm.planners.mcts import require_ok
from cwm.planners.playout import ENDLESS, play_out
from cwm.reports.model import Gate


def run_gate(session: Session, budget: Budget) -> Gate | None:
    planned = round(session.settings.mix * budget.gate_games)
    sampled = budget.gate_games - planned
    seed = stream(session.settings.seed, "gate")
    tally = sum(session.spans("gate", random_games, sampled, budget.random_span, seed), Tally())
    wrong = tally.wrong_games
    if planned:
        tally = sum(
            session.spans("gate", planner_games, planned, budget.game_span, budget.simulations), tally
        )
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


def random_games(bench: Bench, start: int, stop: int, seed: int) -> Tally:
    """Uniformly random games, each on the stream of its own number."""
    twin = bench.twin()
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
    settle(bench, twin, status)
    return Tally.of(twin, [(checked, wrong) for checked, wrong in counts.tolist() if checked])


def planner_games(bench: Bench, start: int, stop: int, simulations: int) -> Tally:
    """Games of the planner against itself on the true game."""
    twin, games = bench.twin(), []
    for game in range(start, stop):
        path = bench.self_play(simulations, stream(bench.settings.seed, "mixed gate", game))
        if path is None:
            continue
        before = twin.counts()
        twin.replay(path)
        checked, wrong = (twin.counts() - before)[:2].tolist()
        games.append((checked, wrong))
    return Tally.of(twin, games)


def settle(bench: Bench, twin: Twin, status: int) -> None:
    """Deal with the status of native work that the game led: its fault, or without a game the module's."""
    try:
        with bench.pair.reference():
            require_ok(status, twin)
    except Fault as fault:
        bench.blame(fault, bench.trail.path)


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
        if status == ENDLESS or (status != OK and not twin.solo):
            return status
    return OK
