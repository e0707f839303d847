"""OpenSpiel's games on the native step: speed against OpenSpiel's own C++ search, memory, and the cost estimate.

    python benchmarks/openspiel_speed.py [planner] [memory] [steps]

With no argument it runs all three parts, in about two minutes.
"""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from statistics import median, quantiles
from typing import Any

import pyspiel
from speed import measured

import cwm
from cwm.contract.cursor import Cursor
from cwm.contract.engine import engine_of
from cwm.contract.facts import facts_of
from cwm.contract.trail import CALLS
from cwm.games import openspiel_engine
from cwm.games.openspiel import OpenSpielRules
from cwm.planners import MCTS

SIMULATIONS, ROUNDS = 600, 9


def seconds(work: Callable[[int], object], cycle: int = 1) -> float:
    """The CPU time of one call, over whole cycles of calls that take at least 50 ms."""
    start, calls = time.process_time(), 0
    while (spent := time.process_time() - start) < 0.05 or calls % cycle:
        work(calls)
        calls += 1
    return spent / calls


def positions(rules: Any, game: Any) -> list[tuple[Any, Any]]:
    """Our state and OpenSpiel's before each move of a game that the planner plays against itself."""
    found = [(rules.initial_state(), game.new_initial_state())]
    while not found[-1][1].is_terminal():
        ours, theirs = found[-1]
        action = MCTS(100).choose(rules, ours, len(found))
        found.append((rules.apply_action(ours, action), theirs.child(action)))
    return found[:-1]


def race(rules: Any, game: Any, starts: list[tuple[Any, Any]], rounds: int = ROUNDS) -> str:
    """Simulations a second through `MCTS.choose`, and the median ratio to MCTSBot's in alternating rounds."""
    planner, count = MCTS(SIMULATIONS), len(starts)
    bot = pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(1, 0), 1.41, SIMULATIONS, 1000, False, 0, False
    )
    planner.choose(rules, starts[0][0])
    times = [
        (
            seconds(lambda call: planner.choose(rules, starts[call % count][0], call), count),
            seconds(lambda call: bot.step(starts[call % count][1]), count),
        )
        for _ in range(rounds)
    ]
    rate, ratio = SIMULATIONS / median(ours for ours, _ in times), median(peer / ours for ours, peer in times)
    return f"{rate:>10,.0f} {ratio:>6.2f}x"


def planner() -> None:
    print(f"{'simulations a second':<24} {'from the opening':>18} {'over a game':>18} {'interpreted':>18}")
    names = {f"openspiel:{name}": name for name in ("connect_four", "mancala", "breakthrough")}
    for spec, name in (names | {"connect4": "connect_four"}).items():
        rules, game = cwm.load(spec, "native"), pyspiel.load_game(name)
        starts = positions(rules, game)
        interpreted = race(cwm.load(spec, "python"), game, starts[:1], 3)
        print(f"{spec:<24} {race(rules, game, starts[:1])} {race(rules, game, starts)} {interpreted}")


def memory() -> None:
    spec = "openspiel:connect_four"
    for games in (20, 200):
        _, took, size = measured(spec, spec, "search", search_games=games, simulations=200, jobs=1)
        print(f"{games} searched games of {spec}: {took:.1f} s, and {size:.0f} MB a worker")


def step_time(rules: OpenSpielRules) -> float:
    """The nanoseconds of a planner's step, in searches from the first state of the sample games."""
    state = next(
        state for sample in facts_of(rules).samples for state in sample.turns if state.is_player_node()
    )
    planner, roots = MCTS(50), [Cursor(rules, state)]
    calls, start = rules.trail.view[CALLS], time.process_time()
    seconds(lambda seed: planner.decide(engine_of(rules), roots, seed))
    return 1e9 * (time.process_time() - start) / (rules.trail.view[CALLS] - calls)


def steps() -> None:
    print(f"{'nanoseconds a step':<40} {'measured':>9} {'estimated':>9}")
    errors = []
    for kind in pyspiel.registered_games():
        for spelling in ("numbers", "strings") if kind.default_loadable else ():
            name = kind.short_name + "(use_double_dummy_result=false)" * (kind.short_name == "bridge")
            with suppress(cwm.CwmError):
                rules = OpenSpielRules(name, spelling)
                openspiel_engine.accelerate(rules, rules)
                if isinstance(engine := engine_of(rules), openspiel_engine.OpenSpielEngine):
                    took, estimate = step_time(rules), engine.step_cost()
                    errors.append(max(took / estimate, estimate / took))
                    print(f"{f'{kind.short_name} in {spelling}':<40} {took:>9,.0f} {estimate:>9,.0f}")
    print(
        f"{len(errors)} native. The estimate is off by a factor of {median(errors):.1f} at the median, "
        f"{quantiles(errors, n=10)[-1]:.1f} at the ninth decile, and {max(errors):.1f} at most"
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (planner, memory, steps)}
    for part in sys.argv[1:] or parts:
        parts[part]()
