"""What a step costs, worked out from counts of lines. It is never timed, so it is the same on every machine."""

import math
import sys
from contextlib import suppress
from types import FrameType
from typing import Any

from cwm.contract.errors import Fault
from cwm.contract.values import spread
from cwm.loading import Loaded


def step_costs(loaded: Loaded) -> tuple[float, float, float]:
    """Rough nanoseconds for a planner's step, for one that also compares views, and for the latter in CPython."""
    rules = loaded.rules
    own, every = _lines_a_step(loaded, views=False)
    own_audited, every_audited = (
        _lines_a_step(loaded, views=True) if rules.inference == "states" else (own, every)
    )
    turns = spread([state for sample in rules.facts.samples for state in sample.turns], 40)
    actions = sum(len(rules.legal_actions(state)) for state in turns) / max(len(turns), 1)
    # Where there is no board, or an array is one, much of a line's work is in C.
    per_line = 200 if loaded.script and "numpy" in loaded.script.code else 70 if rules.has_board else 120
    interpreted, audited = (8000 + per_line * lines + 150 * actions for lines in (every, 1.3 * every_audited))
    if rules.engine.kind == "python":
        return interpreted, audited, audited
    if not loaded.compiled:  # a tuned kernel, or OpenSpiel's own code
        step = rules.engine.step_cost()
        return step, step, audited
    if not rules.has_board:  # fitted to 45 modules, most of which it meets within a factor of 1.6
        step = 20 + 1.2 * own + 22 * actions
        return step, 1.1 * step, audited
    # Fitted to compiled modules: tight loops are cheap by the line, and views allocate a lot.
    step = 40 + 22 * math.sqrt(own) + 0.4 * own + 3 * actions
    return step, step + 40 + 6 * max(own_audited - own, 0), audited


def _lines_a_step(loaded: Loaded, *, views: bool) -> tuple[float, float]:
    """The mean number of lines of Python in a step: of the rules' own files, and of all."""
    rules, counts = loaded.rules, [0, 0]

    def count(frame: FrameType, event: str, _: Any) -> Any:
        counts[0] += frame.f_globals.get("__name__", "").startswith(("cwm_rules", "cwm.games"))
        counts[1] += 1
        return count

    moves = [(sample, ply) for sample in rules.facts.samples for ply in range(len(sample.actions))]
    for sample, ply in (moves := spread(moves, 40)):
        state, route = sample.states[ply], sample.route
        rules.trail.follow(route._replace(steps=route.steps[:ply]))
        if loaded.script:
            loaded.script.forget()
        sys.settrace(count)
        with suppress(Fault):
            rules.is_terminal(state)
            rules.legal_actions(state)
            if not rules.has_board:
                rules.current_player(state)
            for player in rules.players if views else ():
                rules.infer_states(rules.observation(state, player), player)
            rules.apply_action(state, sample.actions[ply])
        sys.settrace(None)
    return counts[0] / max(len(moves), 1), counts[1] / max(len(moves), 1)
