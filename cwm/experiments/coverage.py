"""What a gate of random games covers of a game's information sets: of all, or of those that good play reaches."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from cwm import analysis
from cwm.analysis import TooBig, equilibrium
from cwm.analysis.sets import InfoSets
from cwm.checks.bench import Bench
from cwm.checks.budget import plan
from cwm.checks.session import Session
from cwm.checks.survey import survey
from cwm.contract.abi import CHANCE
from cwm.contract.errors import CwmError, Fault
from cwm.contract.rules import Action, code
from cwm.contract.streams import stream
from cwm.experiments.equilibrium import ITERATIONS, LARGE
from cwm.planners import arena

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
    session: Session,
    games: int,
    *,
    delta: float = 0.05,
    perfect_recall: bool = False,
    over: Over = "all",
    planner_games: int = 1000,
    max_states: int = 200_000,
) -> CoverageReport:
    """The session's module is the game."""
    report = CoverageReport(
        game=session.task.module.name,
        games=games,
        delta=delta,
        perfect_recall=perfect_recall,
        over=over,
        gate_bound=analysis.gate_bound(games, delta),
        error_mass=analysis.error_mass(games, delta=delta),
    )
    session.progress("enumerate", 0, 1)
    sets = session.run("enumerate", enumerated, perfect_recall, max_states)
    session.progress("enumerate", 1, 1)
    if isinstance(sets, str):
        report.too_big, report.sampled = sets, session.run("enumerate", sampled_shape)
        return report
    visits = None
    if over == "planner":
        visits = planner_visits(session, planner_games, perfect_recall)
    elif over == "equilibrium":
        visits = session.run("equilibrium", equilibrium_visits, perfect_recall).counts
    for name, value in asdict(sets.coverage(games, delta, visits)).items():
        setattr(report, name, value)
    if visits:
        report.missed_share = sets.missed_share(visits, games)
    if sets.horizon is not None:
        report.horizon = sets.horizon
        report.any_strategy_bound = analysis.any_strategy_bound(games, sets.branching, sets.horizon, delta)
    return report


def planner_visits(session: Session, games: int, perfect_recall: bool) -> dict[str, float]:
    surveyed = session.run("load", survey)
    if surveyed is None or surveyed.game.unplannable:
        reason = surveyed.game.unplannable if surveyed else "its games do not start rightly"
        raise CwmError(f"no planner can play {session.task.module.name}: {reason}")
    budget, visits = plan(session.settings, surveyed), Counter[str]()
    for counts in session.spans(
        "planner", self_play, games, budget.game_span, budget.simulations, perfect_recall
    ):
        visits.update(counts)
    return dict(visits)


@contextmanager
def _blaming_the_game(bench: Bench) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        subject = "it" if fault.function == "import" else fault.function
        where = f" (line {fault.line})" if fault.line else ""
        raise CwmError(f"{bench.task.module.name} is broken: {subject} {fault.message}{where}") from None


def enumerated(bench: Bench, perfect_recall: bool, states: int) -> InfoSets | str:
    """The sets, or why there are too many."""
    try:
        with _blaming_the_game(bench):
            return analysis.info_sets(bench.pair.game, perfect_recall, states)
    except TooBig as error:
        return str(error)


def sampled_shape(bench: Bench) -> Shape:
    rules = bench.pair.game
    with _blaming_the_game(bench):
        games = [
            [
                len(rules.legal_actions(s))
                for s in game.states[: len(game.actions)]
                if rules.current_player(s) != CHANCE
            ]
            for game in rules.samples
        ]
    return Shape(max((count for turns in games for count in turns), default=1), max(map(len, games)))


def self_play(bench: Bench, start: int, stop: int, simulations: int, perfect_recall: bool) -> dict[str, int]:
    """The visits to each set in games of the planner against itself."""
    pair, planner, visits = bench.ready, bench.planner(simulations), Counter[str]()
    rules = pair.game
    for game in range(start, stop):
        seed = stream(bench.settings.seed, "coverage", game)
        deal = seed % len(pair.deals)
        state = first = pair.deals[deal][1]
        actions: list[Action] = []
        with _blaming_the_game(bench):
            for step in arena.play(planner, rules, deal, first, seed).path.steps:
                if rules.current_player(state) != CHANCE:
                    visits[analysis.info_set(rules, first, actions, perfect_recall)] += 1
                actions.append(next(action for action in rules.legal_actions(state) if code(action) == step))
                state = rules.apply_action(state, actions[-1])
    return visits


def equilibrium_visits(bench: Bench, perfect_recall: bool) -> Visits:
    from cwm.games.openspiel_export import export

    with _blaming_the_game(bench):
        game = export(bench.pair.game)
        solution = equilibrium.solve(game, ITERATIONS, LARGE)
        played = {
            name: {action: chance for action, chance in chances.items() if chance >= _TRACE}
            for name, chances in solution.strategy.items()
        }
        return Visits(equilibrium.reach(game, played, perfect_recall, LARGE), solution.values[0])
