"""The experiments of arXiv:2607.14169 that need no language model. Only a row's `paper` is taken from there."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cwm import analysis
from cwm.analysis import Interval, clopper_pearson
from cwm.analysis.sets import InfoSets
from cwm.analysis.tree import BUDGET
from cwm.checks.gate import planner_games
from cwm.checks.proof import enumerate_states
from cwm.checks.search import measure_search
from cwm.compare.tally import Tally
from cwm.contract.errors import CwmError
from cwm.experiments import rarity
from cwm.experiments.coverage import enumerated, equilibrium_visits, measure_coverage, planner_visits
from cwm.experiments.danger import Question, measure_danger
from cwm.experiments.rarity import TwinTree, measure_rarity
from cwm.experiments.results import Panel, Row
from cwm.experiments.runs import Reproduction, gate_of, play_of
from cwm.pairing.pair import Pair
from cwm.reports.model import Play
from cwm.running.evidence import Result
from cwm.running.run import Run
from cwm.schedule.stages import usual_allowance

#: By cap: the paper's hits in 3,000 random games, and its danger at N = 40.
_CAPS = {
    25: (1010, 0.0),
    40: (624, 0.0),
    60: (322, 0.001),
    80: (168, 0.012),
    100: (76, 0.043),
    120: (34, 0.076),
    140: (20, 0.092),
}
#: By T: the chance that a gate of 2,000 games misses the flipped Beacon.
_BEACON = {4: 0.0003985, 6: 0.61364, 8: 0.96994, 10: 0.99809}
#: By game: the size of the paper's gate.
_POKER_GATES = {"kuhn": 80, "leduc": 8000}
#: By the raises allowed in a round of Leduc: the share of the planner's visits on sets that the gate missed.
_RAISES = {2: 0.0, 4: 0.0, 6: 0.013}
#: By game: the same share for the equilibrium, and the game's value.
_EQUILIBRIA = {"kuhn": (0.00015, -1 / 18), "leduc": (0.00013, None)}
#: By game, and by field of `cwm coverage`.
_COVERAGE = {
    "kuhn": {
        "info_sets": 12,
        "min_reach": 1 / 12,
        "branching": 2,
        "depth": 2,
        "loose_n": 132,
        "tight_n": 66,
        "least_n": 48,
        "miss_bound": 0.0028475,
        "error_mass": 0.037447,
        "any_strategy_bound": 0.29957,
    },
    "leduc": {
        "info_sets": 576,
        "min_reach": 1 / 2880,
        "branching": 3,
        "depth": 6,
        "loose_n": 818_099,
        "tight_n": 26_934,
        "least_n": 18_435,
        "miss_bound": 2.2197,
        "error_mass": 3.7447e-4,
    },
}


Rows = Callable[[Reproduction], Iterator[Row]]


class Experiment(NamedTuple):
    rows: Rows
    title: str
    #: What a row's case is.
    case: str
    panels: Sequence[Panel]


EXPERIMENTS: dict[str, Experiment] = {}


def _experiment(title: str, case: str, *panels: Panel) -> Callable[[Rows], Experiment]:
    """List an experiment under its function's name."""
    return lambda rows: EXPERIMENTS.setdefault(rows.__name__, Experiment(rows, title, case, panels))


@_experiment(
    "A module that lacks the rule at the cap, against the true game",
    "rules",
    Panel("mean score", ["score"]),
    Panel("play cost", ["play cost"]),
)
def headline(setup: Reproduction) -> Iterator[Row]:
    game = "army5x5a_material"
    counts = {"gate_games": 2000, "search_games": setup.count(40, 10), "play_games": setup.count(2400, 400)}
    with setup.run("army5x5a", game, simulations=600, **counts) as run:
        gate, search = gate_of(run), measure_search(run, usual_allowance(run.settings, "search"))
        play = play_of(run)
    with setup.run(game, game, simulations=600, play_games=setup.count(200, 20)) as fair:
        level = play_of(fair)
    assert search and play.wilson and play.t
    accuracy = Interval(gate.accuracy, gate.low, gate.high)
    yield Row.of("gate accuracy", "army5x5a", accuracy, None, _games(gate.games))
    yield Row.of("self-play misled, μ", "army5x5a", search.mu, None, _games(search.games // 2))
    yield Row.of("score", "army5x5a", _score(play), Interval(0.404, 0.384, 0.424), _games(play.games))
    yield Row.of("score", "true rules", _score(level), Interval(0.495, 0.475, 0.515), _games(level.games))
    yield Row.of("play cost", "army5x5a", _cost(play), Interval(0.091, 0.065, 0.117), _games(play.games))
    yield Row.of("cost by Wilson", "army5x5a", Interval(play.cost, *play.wilson), None, _games(play.games))
    yield Row.of("cost by t on pairs", "army5x5a", Interval(play.cost, *play.t), None, _games(play.games))


@_experiment(
    "The danger law over the cap of army5x5a_material",
    "cap",
    Panel("rarity", ["rarity"], log=True),
    Panel("play cost", ["play cost"]),
    Panel("danger at N = 40", ["danger at N = 40"]),
)
def caps(setup: Reproduction) -> Iterator[Row]:
    question = Question(gate_games=40, method="sampling", rarity_games=setup.count(1_000_000, 100_000))
    for cap, (hits, danger) in _CAPS.items():
        with setup.run(*_armies(cap), simulations=600, play_games=setup.count(1200, 120)) as run:
            found = measure_danger(run, question)
        yield Row.of("rarity", cap, found.rarity, hits / 3000, _games(found.rarity_games))
        yield Row.of("play cost", cap, found.play_cost, 0.12, _games(run.settings.play_games or 0))
        yield Row.of("danger at N = 40", cap, found.danger, danger, "the law")


@_experiment(
    "How often random and competent play reach the cap",
    "cap",
    Panel("share of games that last to the cap", ["random play", "planner"]),
)
def reach(setup: Reproduction) -> Iterator[Row]:
    sampled, planned = setup.count(100_000, 20_000), setup.count(300, 40)
    for cap in _CAPS:
        with setup.run(*_armies(cap), simulations=600) as run:
            spans = run.spans("planner", planner_games, planned, run.prices.planned_span(600), 600)
            tallies = {"random play": rarity.sample(run, sampled), "planner": sum(spans, Tally())}
        for policy, tally in tallies.items():
            games = sum(count for _, _, count in tally.games)
            lasting = sum(count for moves, _, count in tally.games if moves >= cap)
            yield Row.of(policy, cap, clopper_pearson(lasting, games), None, _games(games))


@_experiment("Tic-tac-toe against OpenSpiel's, by exhaustion", "kind", Panel("number", ["compared", "wrong"]))
def tictactoe(setup: Reproduction) -> Iterator[Row]:
    with setup.run("tictactoe", "openspiel:tic_tac_toe") as run:
        found = run.do("exhaust", enumerate_states, 100_000)
    basis = "every state" if found.finished else "cut short"
    yield Row.of("compared", "states", found.states, 5478, basis)
    yield Row.of("compared", "transitions", found.transitions, 16_167, basis)
    yield Row.of("wrong", "transitions", found.wrong, None, basis)


@_experiment(
    "The random games that cover Kuhn and Leduc poker",
    "game",
    Panel("games that suffice", ["loose_n", "tight_n", "least_n"], log=True),
    Panel("sets that the gate is expected to miss", ["miss_bound"], log=True),
)
def coverage(setup: Reproduction) -> Iterator[Row]:
    for game, recall in (("kuhn", False), ("leduc", False), ("leduc", True)):
        games, case = _POKER_GATES[game], game + ", perfect recall" * recall
        with setup.run(game) as run:
            found = measure_coverage(run, games, perfect_recall=recall)
        published = _COVERAGE.get(case, {})
        for field in _COVERAGE["kuhn"]:
            yield Row.of(field, case, getattr(found, field), published.get(field), f"N = {games:,}")
    mixed = analysis.error_mass(_POKER_GATES["leduc"], share=0.5)
    yield Row.of("error_mass, λ = ½", "leduc", mixed, 7.4893e-4, f"N = {_POKER_GATES['leduc']:,}")


@_experiment(
    "What 8,000 random games miss of the planner's play in Leduc",
    "raises",
    Panel("information sets", ["all sets", "the planner's sets"]),
    Panel("share of visits on missed sets", ["visits missed"]),
)
def raises(setup: Reproduction) -> Iterator[Row]:
    gate, games = _POKER_GATES["leduc"], setup.count(1000, 100)
    for most, share in _RAISES.items():
        with setup.run(f"leduc(raises={most})", simulations=600) as run:
            sets = _sets(run)
            visits = planner_visits(run, games, perfect_recall=False)
        found, basis = sets.coverage(gate, only=visits), _games(games)
        yield Row.of("all sets", most, len(sets.reach), 576 if most == 2 else None)
        yield Row.of("the planner's sets", most, found.info_sets, 146 if most == 2 else None, basis)
        yield Row.of("their miss bound", most, found.miss_bound, 0.027 if most == 2 else None, basis)
        yield Row.of("visits missed", most, sets.missed_share(visits, gate), share, basis)


@_experiment(
    "What the gate misses of equilibrium play",
    "game",
    Panel("information sets", ["all sets", "the equilibrium's sets"]),
    Panel("share of visits on missed sets", ["visits missed"]),
)
def equilibrium(setup: Reproduction) -> Iterator[Row]:
    for game, (share, value) in _EQUILIBRIA.items():
        with setup.run(game) as run:
            sets, visits = _sets(run), run.do("equilibrium", equilibrium_visits, False)
        yield Row.of("all sets", game, len(sets.reach), _COVERAGE[game]["info_sets"])
        yield Row.of("the equilibrium's sets", game, len(visits.counts), None, "CFR+")
        missed = sets.missed_share(visits.counts, _POKER_GATES[game])
        yield Row.of("visits missed", game, missed, share, f"CFR+, N = {_POKER_GATES[game]:,}")
        yield Row.of("value", game, visits.value, value, "CFR+")


@_experiment(
    "The flipped Beacon, which passes the gate and loses every game",
    "T",
    Panel("rarity", ["rarity", "rarity by splitting"], log=True),
    Panel("after a gate of 2,000 games", ["miss chance", "danger"]),
)
def beacon(setup: Reproduction) -> Iterator[Row]:
    # These games are so few that compiling would take longer than playing them.
    settings = {"simulations": 100, "samples": 2, "play_games": setup.count(60, 12), "engine": "python"}
    for steps, miss in _BEACON.items():
        game = f"beacon(T={steps})"
        with setup.run(f"beacon_flipped(T={steps})", game, **settings) as run:
            exact = measure_rarity(run, "enumeration").interval.estimate
            split = measure_rarity(run, "splitting")
            play = play_of(run)
            planned = run.do("gate", planner_games, 0, 1, run.prices.simulations)
            searched = run.do("hunt", deepest_first)
        with setup.run(game, game, **settings) as fair:
            level = play_of(fair)
        missed = (1 - exact) ** 2000
        yield Row.of("rarity", steps, exact, 4.0**-steps)
        yield Row.of("rarity by splitting", steps, split.interval, None, "2,000 particles")
        yield Row.of("play cost", steps, _cost(play), 0.5, _games(play.games))
        yield Row.of("self-play drawn", steps, level.draws / level.games, 1, _games(level.games))
        yield Row.of("miss chance", steps, missed, miss, "N = 2,000")
        yield Row.of("danger", steps, play.cost * missed, miss / 2, "N = 2,000")
        yield Row.of("mixed gate catches it", steps, planned.wrong_games, 1, "its 1 planner game")
        if searched is not None:
            yield Row.of("states, deepest first", steps, searched, 17 if steps == 8 else None)


@_experiment(
    "A module that hides nothing, on masked_tictactoe", "kind", Panel("share that is right", ["accuracy"])
)
def masked(setup: Reproduction) -> Iterator[Row]:
    module = str(Path(__file__).with_name("unmasked.py"))
    with setup.run(module, "masked_tictactoe", engine="python", gate_games=setup.count(2000, 200)) as run:
        gate = gate_of(run)
    # Nothing is observed after a game's last move.
    shares = {
        "transitions": (gate.wrong - gate.wrong_views) / gate.checked,
        "observations": gate.wrong_views / (gate.checked - gate.games),
    }
    for case, share in shares.items():
        yield Row.of("accuracy", case, 1 - share, 1 if case == "transitions" else None, _games(gate.games))


def deepest_first(pair: Pair) -> Result[int | None]:
    return TwinTree(pair, 100_000).measure(_examined)


def _examined(tree: TwinTree) -> int | None:
    """The states in play that a deepest-first search examines, up to the first that is wrong."""
    stack, examined = [node for node, _ in tree.roots()], 0
    while stack:
        node = stack.pop()
        examined += bool(node.moves)
        if node.faulty:
            return examined
        stack += [tree.after(node, move) for move, _ in node.moves]
    return None


def _armies(cap: int) -> tuple[str, str]:
    return f"army5x5a(cap={cap})", f"army5x5a_material(cap={cap})"


def _sets(run: Run) -> InfoSets:
    sets = run.do("enumerate", enumerated, False, BUDGET)
    if isinstance(sets, str):
        raise CwmError(sets)
    return sets


def _cost(play: Play) -> Interval:
    return Interval(play.cost, play.low, play.high)


def _score(play: Play) -> Interval:
    return Interval(0.5 - play.cost, 0.5 - play.high, 0.5 - play.low)


def _games(count: int) -> str:
    return f"{count:,} games"
