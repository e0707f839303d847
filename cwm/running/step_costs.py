"""What a step costs, worked out from counts of statements. It is never timed, so it is the same everywhere."""

import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from math import fsum
from typing import NamedTuple

from cwm.contract.engine import engine_of
from cwm.contract.errors import Fault
from cwm.contract.facts import facts_of
from cwm.contract.statements import Statements
from cwm.contract.values import spread
from cwm.pairing.sides import Loaded

#: What a line of an installed library costs, against one of the rules. Measured on python-chess.
_LIBRARY_LINE = 0.4


@dataclass
class _Step:
    """What CPython does in a step, on average."""

    #: Statements of the rules' own files, of cwm as it checks their answers, and of all files.
    own_lines: float = 0
    checking_lines: float = 0
    lines: float = 0
    #: Calls from the rules' own files to built-in functions and methods.
    calls: float = 0
    uses_numpy: bool = False


class StepCosts(NamedTuple):
    """In rough nanoseconds."""

    #: A step whose answers are checked, and one that a planner takes by itself.
    step: float
    played_step: float
    #: A step that also compares views, and the same in CPython.
    audited_step: float
    interpreted_step: float


def step_costs(loaded: Loaded, move_seconds: float) -> StepCosts:
    rules = loaded.rules
    plain = _count(loaded, views=False)
    viewed = _count(loaded, views=True) if rules.inference == "states" else plain
    turns = spread([state for sample in facts_of(rules).samples for state in sample.turns], 40)
    actions = sum(len(rules.legal_actions(state)) for state in turns) / max(len(turns), 1)
    # Where there is no flat board, or an array is one, much of a line's work is in C.
    is_flat = rules.flatten(rules.initial_state()) is not None
    per_line = 200 if plain.uses_numpy else 70 if is_flat else 120
    interpreted, audited = (
        max(8000 + per_line * lines + 150 * actions, 1e9 * move_seconds)
        for lines in (plain.lines, 1.3 * viewed.lines)
    )
    if engine_of(rules).is_slow:
        direct = max(
            1000 + per_line * (plain.lines - plain.checking_lines) + 100 * actions, 1e9 * move_seconds
        )
        return StepCosts(
            interpreted, direct if rules.bare() and not rules.valued else interpreted, audited, audited
        )
    if not loaded.compiled:  # a tuned kernel, a table, or OpenSpiel's own code
        step = engine_of(rules).step_cost()
        return StepCosts(step, step, step, audited)
    if not is_flat:  # fitted to 45 modules, most of which it meets within a factor of 1.6
        step = 20 + 1.2 * plain.own_lines + 22 * actions
        return StepCosts(step, step, 1.1 * step, audited)
    # Fitted to 12 modules, within a factor of 2.2: tight loops are cheap by the line, and views allocate a lot.
    step = 140 + 0.15 * plain.own_lines + 6 * plain.calls + 3 * actions
    return StepCosts(step, step, step + 40 + 6 * max(viewed.own_lines - plain.own_lines, 0), audited)


def _count(loaded: Loaded, *, views: bool) -> _Step:
    rules, statements = loaded.rules, Statements()
    moves = spread(
        [(game, ply) for game in facts_of(rules).samples for ply in range(len(game.actions))],
        rules.trail.affordable(40, 2),
    )
    for sample, ply in moves:
        state, route = sample.states[ply], sample.route
        rules.trail.follow(route._replace(steps=route.steps[:ply]))
        if loaded.script:
            loaded.script.forget()
        with suppress(Fault), statements.counted():
            rules.is_terminal(state)
            rules.legal_actions(state)
            if not rules.stores_mover:
                rules.current_player(state)
            for player in rules.players if views else ():
                rules.infer_states(rules.observation(state, player), player)
            for player in rules.players if rules.valued and rules.current_player(state) >= 0 else ():
                rules.value(state, player)
            rules.apply_action(state, sample.actions[ply])

    def mean(counts: Counter[str], weight: Callable[[str], float]) -> float:
        return fsum(count * weight(home) for home, count in counts.items()) / max(len(moves), 1)

    return _Step(
        own_lines=mean(statements.run, _is_own),
        checking_lines=mean(statements.run, lambda home: home.startswith("cwm.") and not _is_own(home)),
        lines=mean(statements.run, lambda home: _LIBRARY_LINE if _is_library(home) else 1),
        calls=mean(statements.built_in_calls, _is_own),
        uses_numpy=statements.uses_numpy,
    )


def _is_own(module: str) -> bool:
    return module.startswith(("cwm_rules", "cwm.games"))


def _is_library(module: str) -> bool:
    package = module.partition(".")[0]
    return not (_is_own(module) or package in ("cwm", "numpy") or package in sys.stdlib_module_names)
