"""What a gate of random games covers of a game's information sets: of all, or of those that good play reaches."""

from collections import Counter
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from cwm import analysis
from cwm.analysis import TooBig, equilibrium
from cwm.analysis.sets import InfoSets
from cwm.analysis.tree import BUDGET
from cwm.contract.abi import CHANCE
from cwm.contract.errors import CwmError
from cwm.contract.facts import facts_of
from cwm.contract.rules import Action
from cwm.contract.streams import stream
from cwm.experiments.equilibrium import ITERATIONS, LARGE
from cwm.pairing.pair import Pair
from cwm.planners import arena
from cwm.running.evidence import Result
from cwm.running.own_planner import planner_of
from cwm.running.run import Run

Over = Literal["all", "planner", "equilibrium"]

#: CFR+ leaves a trace of weight on every action. An equilibrium is taken not to play one that has less than this.
_TRACE = 0.001


class Shape(Struct, frozen=True):
    """The most actions at a turn, and the most player moves in a game."""

    branching: int
    horizon: int


class Visits(Struct, frozen=True):
    """An equilibrium's expected visits to each set in a game, and the first seat's payoff."""

    counts: dict[str, float]
    value: float


class CoverageReport(Struct, kw_only=True):
    """Its JSON form has these fields. Those that need enumeration are None for a game that is too big."""

    format: int = 1
    game: str
    games: int
    delta: float
    perfect_recall: bool
    over: Over
    info_sets: int | None = None
    min_reach: float | None = None
    branching: int | None = None
    depth: int | None = None
    min_deal: float | None = None
    loose_n: int | None = None
    tight_n: int | None = None
    least_n: int | None = None
    miss_bound: float | None = None
    #: Over a policy's sets: the expected share of its visits that fall on sets which the gate misses.
    missed_share: float | None = None
    #: After a clean gate, the most that the chance of a fault can be in a random game: exactly, and as ln(1/δ)/N.
    gate_bound: float
    error_mass: float
    #: The same in a game of any strategy, where games take at most `horizon` moves.
    any_strategy_bound: float | None = None
    horizon: int | None = None
    #: Why the game was not enumerated, and the least that its shape can be, from a few random games.
    too_big: str | None = None
    sampled: Shape | None = None


def measure_coverage(
    run: Run,
    games: int,
    *,
    delta: float = 0.05,
    perfect_recall: bool = False,
    over: Over = "all",
    planner_games: int = 200,
    max_states: int = BUDGET,
) -> CoverageReport:
    """The run's module is the game."""
    report = CoverageReport(
        game=run.task.module.name,
        games=games,
        delta=delta,
        perfect_recall=perfect_recall,
        over=over,
        gate_bound=analysis.gate_bound(games, delta),
        error_mass=analysis.error_mass(games, delta=delta),
    )
    with run.showing("enumerate"):
        sets = run.do("enumerate", enumerated, perfect_recall, max_states)
    if isinstance(sets, str):
        report.too_big, report.sampled = sets, run.do("enumerate", sampled_shape)
        return report
    visits = None
    if over == "planner":
        visits = planner_visits(run, planner_games, perfect_recall)
    elif over == "equilibrium":
        visits = run.do("equilibrium", equilibrium_visits, perfect_recall).counts
    for name, value in asdict(sets.coverage(games, delta, visits)).items():
        setattr(report, name, value)
    if visits:
        report.missed_share = sets.missed_share(visits, games)
    if sets.horizon is not None:
        report.horizon = sets.horizon
        report.any_strategy_bound = analysis.any_strategy_bound(games, sets.branching, sets.horizon, delta)
    return report


def planner_visits(run: Run, games: int, perfect_recall: bool) -> dict[str, float]:
    if reason := run.survey.unplannable:
        raise CwmError(f"no planner can play {run.task.module.name}: {reason}")
    simulations, visits = run.prices.simulations, Counter[str]()
    for counts in run.spans(
        "planner", self_play_visits, games, run.prices.planned_span(simulations), simulations, perfect_recall
    ):
        visits.update(counts)
    return dict(visits)


def enumerated(pair: Pair, perfect_recall: bool, states: int) -> Result[InfoSets | str]:
    """The sets, or why there are too many."""
    try:
        return Result(analysis.info_sets(pair.game, perfect_recall, states))
    except TooBig as error:
        return Result(str(error))


def sampled_shape(pair: Pair) -> Result[Shape]:
    rules = pair.game
    games = [
        [len(rules.legal_actions(state)) for state in game.turns if rules.current_player(state) != CHANCE]
        for game in facts_of(rules).samples
    ]
    return Result(Shape(max((count for turns in games for count in turns), default=1), max(map(len, games))))


def self_play_visits(
    pair: Pair, start: int, stop: int, simulations: int, perfect_recall: bool
) -> Result[dict[str, int]]:
    """The visits to each set in games of the planner against itself."""
    planner, visits = planner_of(pair, simulations), Counter[str]()
    for game in range(start, stop):
        seed = stream(pair.settings.seed, "coverage", game)
        first, actions = pair.starts(seed % len(pair.deals))[1], list[Action]()
        for cursor in first.along(arena.play(planner, first, seed).route.steps):
            actions += [] if cursor.action is None else [cursor.action]
            if not cursor.over and cursor.mover != CHANCE:
                visits[analysis.info_set(pair.game, first.state, actions, perfect_recall)] += 1
    return Result(visits)


def equilibrium_visits(pair: Pair, perfect_recall: bool) -> Result[Visits]:
    from cwm.games.openspiel_export import export

    game = export(pair.game)
    solution = equilibrium.solve(game, ITERATIONS, LARGE)
    played = {
        name: {action: chance for action, chance in chances.items() if chance >= _TRACE}
        for name, chances in solution.strategy.items()
    }
    return Result(Visits(equilibrium.reach(game, played, perfect_recall, LARGE), solution.values[0]))
