"""The hunt as a whole: a proof if there is one, and otherwise each strategy in its share."""

from collections import Counter
from contextlib import closing

from msgspec import Struct

from cwm.checks.gate import miss_chance, random_games, self_play
from cwm.checks.play import why_unplayable
from cwm.checks.proof import enumerate_states
from cwm.checks.steering import steered_games
from cwm.contract.streams import stream
from cwm.contract.trail import Route
from cwm.pairing.pair import Pair
from cwm.reports.model import Gate, Hunt
from cwm.running.budget import WHOLE, round_count
from cwm.running.evidence import Found
from cwm.running.run import Run

#: A steered game costs about this many random ones.
_STEERED_COST = 4
#: Steered games share an archive within a job, so its jobs are long and few.
_STEERED_JOBS = 2
#: The games that a job needs to steer at all, and the fewest moves that they are cut to.
_ENOUGH_GAMES, _SHORT_GAME = 40, 150
#: A short hunt is this many times shorter.
_SHORT_HUNT = 8
#: The steered games that go on past what the enumeration of a small game found.
_ONWARD_GAMES = 1000
_PLANNER_GAMES, _PLANNER_SIMULATIONS = 8, 20


class Catch(Struct):
    games: int
    checked: int
    wrong: int
    #: The states of a finished enumeration.
    all_states: int | None = None
    wrong_random_games: int = 0


def run_hunt(run: Run, gate: Gate | None) -> Hunt:
    """By default, a module that is already known to be wrong gets a long hunt only if a short one finds more."""
    if run.settings.hunt_games or not run.budget.metered:
        return _hunt(run, gate, run.budget.hunt_games)
    metered = run.spent["gate"] / run.reached["gate"] if run.spent["gate"] and not run.settings.mix else 0
    random_game, known = max(metered, run.rates.random_game), set(run.evidence.witnesses)
    if not known:
        return _hunt(run, gate, run.rates.hunt_games(random_game, _spare(run)))
    games = run.rates.hunt_games(random_game)
    short = _hunt(run, gate, round_count(games / _SHORT_HUNT, 2, games))
    return short if short.exhaustive or run.evidence.witnesses.keys() == known else _hunt(run, gate, games)


def _spare(run: Run) -> float:
    """The work that earlier stages have left, and that later ones will not need."""
    plays = "play" in run.settings.checks and run.task.game and not why_unplayable(run)
    later = ["proof", *["knowledge"] * run.sizing.compares_knowledge, *["play"] * bool(plays)]
    return WHOLE * (run.settings.effort or 1) - sum(run.spent.values()) - sum(map(run.rates.share, later))


def _hunt(run: Run, gate: Gate | None, games: int) -> Hunt:
    budget, sizing, run.reached["hunt"] = run.budget, run.sizing, games
    steered = games // (2 * _STEERED_COST * _STEERED_JOBS)
    sampled = games - steered * _STEERED_JOBS * _STEERED_COST
    horizon = min(4 * sizing.most_plies + 20, 1000, run.settings.max_plies)
    # A few long games would leave nothing to steer, so their work goes to more and shorter ones.
    plies = max(sizing.mean_plies, gate.checked / gate.games if gate and gate.games else 0)
    steps = int(0.8 * games * plies / _STEERED_JOBS)
    if steered < (short := min(steps // _SHORT_GAME, _ENOUGH_GAMES)) and horizon > _SHORT_GAME:
        steered, sampled, horizon = short, games // 5, min(horizon, steps // short)
    planned = _PLANNER_GAMES * sizing.plans_quickly
    starts = range(0, sampled, budget.random_span)
    jobs = [
        ("deepest first", 0, budget.proof_positions),
        *(("steered", index, steered) for index in range(_STEERED_JOBS)),
        *(("random", start, min(budget.random_span, sampled - start)) for start in starts),
    ]
    hunt, checked = Hunt(exhaustive=False, states=0, transitions=0, games=0), Counter[str]()
    missed_by = gate.games - gate.planner_games if gate and gate.source == "random" and not gate.wrong else 0
    hits = 0
    run.progress("hunt", 0, len(jobs))
    with closing(run.map("hunt", pursue, ((*job, horizon, planned) for job in jobs))) as catches:
        for done, ((strategy, *_), catch) in enumerate(zip(jobs, catches, strict=True), 1):
            run.progress("hunt", done, len(jobs))
            hits += catch.wrong_random_games
            if hunt.exhaustive:
                continue  # only for what lies behind its faults, and how likely the gate was to miss them
            checked[strategy] += catch.checked
            hunt.games, hunt.wrong = hunt.games + catch.games, hunt.wrong + catch.wrong
            if catch.all_states is not None:
                hunt.exhaustive, hunt.states, hunt.transitions = True, catch.all_states, catch.checked
                if not (hunt.wrong and (missed_by or not sizing.is_small)):
                    break
    if hunt.exhaustive and hunt.wrong and sizing.is_small:
        run.do("hunt", pursue, "steered", _STEERED_JOBS, min(steered, _ONWARD_GAMES), horizon, 0)
    run.progress("hunt", len(jobs), len(jobs))
    hunt.checked = dict(checked)
    run.spent["hunt"] += checked.total() * run.rates.compared_step
    if hunt.wrong and missed_by:
        hunt.gate_miss_chance = miss_chance(hits, sampled, missed_by)
    return hunt


def pursue(pair: Pair, strategy: str, index: int, count: int, horizon: int, planned: int) -> Found[Catch]:
    seed = stream(pair.settings.seed, "hunt", strategy)
    if strategy == "deepest first":
        proof = enumerate_states(pair, count)
        states, transitions, wrong, finished = proof.value
        return proof.giving(Catch(0, transitions, wrong, states if finished else None))
    if strategy == "random":
        games = random_games(pair, index, index + count, seed)
        tally = games.value
        return games.giving(
            Catch(count, tally.count.checked, tally.count.wrong, wrong_random_games=tally.wrong_games)
        )
    leads = planner_routes(pair, planned, stream(seed, index))
    steered = steered_games(pair, count + planned, horizon, stream(seed, index), leads.value)
    steered.witnesses[:0] = leads.witnesses
    return steered.giving(Catch(count + planned, *steered.value))


def planner_routes(pair: Pair, games: int, seed: int) -> Found[list[Route]]:
    """Some quick games of the planner against itself on the true game."""
    return self_play(pair, _PLANNER_SIMULATIONS, [stream(seed, game) for game in range(games)])
