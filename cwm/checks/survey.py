"""The first unit of a check: load both sides, match their deals, and size up the work."""

import math
import sys
from types import FrameType
from typing import Any, Literal

from msgspec import Struct

from cwm.checks.bench import Bench
from cwm.checks.examine import Witness
from cwm.checks.pair import broken_reference
from cwm.checks.soundness import hidden_state, require_sound_reference
from cwm.contract.errors import Fault
from cwm.contract.rules import code
from cwm.contract.trail import Path
from cwm.loading import Loaded
from cwm.loading.board import BoardRules


class Side(Struct):
    engine: Literal["native", "python"]
    #: Rough nanoseconds for a planner's step, and for one that also compares views. They are worked out from
    #: counts of lines and never timed, so that default budgets are the same on every run and machine.
    step: float
    audited_step: float
    #: The same for an audited step in CPython.
    interpreted_step: float
    #: Why no planner can run on this side, if none can.
    unplannable: str | None


class Survey(Struct):
    module: Side
    game: Side
    players: int
    hidden: bool
    same_layout: bool
    #: Of the game's random samples.
    mean_plies: float
    most_plies: int
    payoff_range: tuple[float, float]
    #: Whether there are two players and their payoffs have a constant sum.
    duel: bool
    #: Whether there is more to a payoff than win, draw or loss.
    chips: bool


def survey(bench: Bench) -> Survey | None:
    """None, with a witness, if the module cannot be compared at all."""
    try:
        require_sound_reference(bench.pair, [Path()])
        bench.pair.deals  # noqa: B018
    except Fault as fault:
        bench.witnesses.append(Witness.of(fault, Path()))
        return None
    if endless := _endless_sample(bench):
        bench.witnesses.append(endless)
        return None
    pair = bench.ready
    game = pair.game
    if not pair.solo and (witness := _hidden_state(pair.loaded_game)):
        raise broken_reference(game.name, f"{witness.finding.function} {witness.finding.message}")
    if witness := _hidden_state(pair.loaded_module):
        bench.witnesses.append(witness)
    with pair.reference():
        ends = [list(game.returns(sample.states[-1]).values()) for sample in game.samples if sample.ended]
    plies = [len(sample.actions) for sample in game.samples]
    duel = len(game.players) == 2 and len({round(sum(payoffs), 9) for payoffs in ends}) <= 1
    low, high = game.payoff_range
    module = _side(pair.loaded_module)
    cut = bench.trail.sample_limit
    if (
        module.engine == "python"
        and 4 * max(plies) < cut
        and any(len(s.actions) >= cut for s in pair.module.samples)
    ):
        module.unplannable = "the module's random games go on long after the game's would be over"
    return Survey(
        module=module,
        game=_side(pair.loaded_game),
        players=len(game.players),
        hidden=game.hidden,
        same_layout=pair.same_layout,
        mean_plies=max(sum(plies) / len(plies), 1),
        most_plies=max(plies),
        payoff_range=(low, high),
        duel=duel,
        chips=any(payoff not in (low, high, (low + high) / 2) for payoffs in ends for payoff in payoffs),
    )


def _hidden_state(loaded: Loaded) -> Witness | None:
    """Compiled code keeps nothing between calls, and the string dialect's answers are remembered for it."""
    rules = loaded.rules
    exposed = loaded.script and rules.engine.kind == "python" and isinstance(rules, BoardRules)
    return hidden_state(rules) if exposed else None


def _endless_sample(bench: Bench) -> Witness | None:
    """A string module's states may grow with every move, so an endless game is too dear to play twice."""
    pair, limit = bench.pair, bench.trail.limit
    for sample in pair.module.samples if pair.solo and pair.module.dialect == "string" else ():
        if len(sample.actions) >= limit:
            witness = Witness.of(pair.module.endless(), sample.path)
            witness.finding.actions = sample.actions
            return witness
    return None


def _side(loaded: Loaded) -> Side:
    rules = loaded.rules
    own, all_lines = _lines_per_step(loaded, views=False)
    own_audited, all_audited = (
        _lines_per_step(loaded, views=True) if rules.inference == "states" else (own, all_lines)
    )
    # An operation on a NumPy array is a line's work many times over.
    per_line = 500 if loaded.script and "numpy" in loaded.script.code else 70
    if rules.dialect != "board":  # much of their work is in C: copying states, or OpenSpiel's own code
        per_line = 160
    interpreted, interpreted_audit = (8000 + per_line * lines for lines in (all_lines, 1.3 * all_audited))
    if rules.engine.kind == "python":
        step, audited = interpreted, interpreted_audit
    elif len(loaded.probes()) == bool(loaded.script):  # a tuned kernel
        step, audited = 30.0, 30.0
    else:
        # Fitted to compiled modules: tight loops are cheap by the line, and views allocate a lot.
        step = 40 + 22 * math.sqrt(own) + 0.4 * own
        audited = step + 40 + 6 * max(own_audited - own, 0)
    reason = rules.why_no_inference or f"{rules.name} cannot guess what a player does not see"
    return Side(
        rules.engine.kind,
        step,
        audited,
        interpreted_audit,
        reason if rules.hidden and not rules.inference else None,
    )


def _lines_per_step(loaded: Loaded, *, views: bool) -> tuple[float, float]:
    """The mean number of lines of Python in a step: of the rules' own files, and of all."""
    rules, counts, steps = loaded.rules, [0, 0], 0

    def count(frame: FrameType, event: str, _: Any) -> Any:
        home = frame.f_globals.get("__name__", "")
        counts[0] += home.startswith(("cwm_rules", "cwm.games"))
        counts[1] += 1
        return count

    moves = [(sample, ply) for sample in rules.samples for ply in range(len(sample.actions))]
    for sample, ply in moves[:: len(moves) // 40 + 1]:
        state, steps = sample.states[ply], steps + 1
        rules.trail.follow(Path(sample.deal, tuple(map(code, sample.actions[:ply]))))
        if loaded.script:
            loaded.script.forget()
        sys.settrace(count)
        try:
            rules.is_terminal(state)
            rules.legal_actions(state)
            if rules.dialect != "board":
                rules.current_player(state)
                rules.returns(state)
            for player in rules.players if views else ():
                rules.infer_states(rules.observation(state, player), player)
            rules.apply_action(state, sample.actions[ply])
        except Fault:
            continue
        finally:
            sys.settrace(None)
    return counts[0] / max(steps, 1), counts[1] / max(steps, 1)
