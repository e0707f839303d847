"""The hunt as a whole: a proof if there is one, and otherwise each strategy in its share."""

from collections import Counter
from contextlib import closing

from msgspec import Struct

from cwm.checks.bench import Bench
from cwm.checks.budget import Budget
from cwm.checks.gate import miss_chance, random_games
from cwm.checks.session import Session
from cwm.checks.survey import Survey
from cwm.contract.streams import stream
from cwm.contract.trail import Path
from cwm.hunt.proof import enumerate_states
from cwm.hunt.steering import steered_games
from cwm.reports.model import Gate, Hunt

#: A steered game costs about this many random ones.
_STEERED_COST = 4
#: Steered games share an archive within a unit, so its units are long and few.
_STEERED_UNITS = 2
_PLANNER_GAMES, _PLANNER_SIMULATIONS = 8, 20


class Catch(Struct):
    games: int
    checked: int
    wrong: int
    #: The states of a finished enumeration.
    all_states: int | None = None
    wrong_random_games: int = 0


def run_hunt(session: Session, budget: Budget, survey: Survey, gate: Gate | None) -> Hunt:
    steered = budget.hunt_games // (2 * _STEERED_COST * _STEERED_UNITS)
    sampled = budget.hunt_games - steered * _STEERED_UNITS * _STEERED_COST
    horizon = min(4 * survey.most_plies + 20, 1000, session.settings.max_plies)
    planned = _PLANNER_GAMES * (survey.game.engine == "native" and survey.game.unplannable is None)
    starts = range(0, sampled, budget.random_span)
    units = [
        ("deepest first", 0, budget.proof_positions),
        *(("steered", index, steered) for index in range(_STEERED_UNITS)),
        *(("random", start, min(budget.random_span, sampled - start)) for start in starts),
    ]
    hunt, checked = Hunt(exhaustive=False, states=0, transitions=0, games=0), Counter[str]()
    missed_by = gate.games - gate.planner_games if gate and gate.source == "random" and not gate.wrong else 0
    hits = 0
    session.progress("hunt", 0, len(units))
    with closing(session.map("hunt", pursue, ((*unit, horizon, planned) for unit in units))) as catches:
        for done, ((strategy, *_), catch) in enumerate(zip(units, catches, strict=True), 1):
            session.progress("hunt", done, len(units))
            hits += catch.wrong_random_games
            if hunt.exhaustive:
                continue  # only to learn how likely the gate was to miss what the enumeration found
            checked[strategy] += catch.checked
            hunt.games, hunt.wrong = hunt.games + catch.games, hunt.wrong + catch.wrong
            if catch.all_states is not None:
                hunt.exhaustive, hunt.states, hunt.transitions = True, catch.all_states, catch.checked
                if not (hunt.wrong and missed_by):
                    break
    session.progress("hunt", len(units), len(units))
    hunt.checked = dict(checked)
    if hunt.wrong and missed_by:
        hunt.gate_miss_chance = miss_chance(hits, sampled, missed_by)
    return hunt


def pursue(bench: Bench, strategy: str, index: int, count: int, horizon: int, planned: int) -> Catch:
    seed = stream(bench.settings.seed, "hunt", strategy)
    if strategy == "deepest first":
        found = enumerate_states(bench, count)
        return Catch(0, found.transitions, found.wrong, found.states if found.finished else None)
    if strategy == "random":
        tally = random_games(bench, index, index + count, seed)
        return Catch(count, tally.count.checked, tally.count.wrong, wrong_random_games=tally.wrong_games)
    leads = planner_paths(bench, planned, stream(seed, index))
    return Catch(count + planned, *steered_games(bench, count + planned, horizon, stream(seed, index), leads))


def planner_paths(bench: Bench, games: int, seed: int) -> list[Path]:
    """Some quick games of the planner against itself on the true game."""
    paths = (bench.self_play(_PLANNER_SIMULATIONS, stream(seed, game)) for game in range(games))
    return [path for path in paths if path is not None]
