"""The units that finish findings."""

from collections import deque
from contextlib import suppress

from cwm.checks.bench import Bench
from cwm.checks.examine import OffPath, Witness, examine
from cwm.checks.pair import Pair
from cwm.contract.errors import Fault
from cwm.contract.rules import Rules, State, code
from cwm.contract.trail import IMAGINE, Path
from cwm.contract.values import plain
from cwm.diagnosis.causes import distinct_causes
from cwm.diagnosis.shrink import realize
from cwm.diagnosis.suspects import rule_lines
from cwm.reports.model import Finding, Frame, Imagined

_MOST_FRAMES = 200


def explain(bench: Bench, witnesses: list[Witness], budget: int) -> list[Finding]:
    """One finding for each cause among witnesses of one function and kind, which come shortest first."""
    pair, first = bench.ready, witnesses[0]
    checks = list(dict.fromkeys(check for witness in witnesses for check in witness.finding.checks))
    if first.finding.kind in ("endless", "nondeterministic", "knowledge"):
        return [describe(bench, first)]
    witnesses = [realize(pair, witness) for witness in witnesses]
    causes = distinct_causes(pair, sorted(witnesses, key=lambda witness: IMAGINE in witness.path.steps), budget)
    for witness in causes:
        witness.finding.checks = checks
        if witness.finding.kind == "mismatch" and not examine(Pair(bench.task, bench.trail), witness.path):
            witness.finding.kind = "nondeterministic"
            witness.finding.message += ". It is not deterministic: freshly loaded, it answers rightly"
    return [describe(bench, witness) for witness in causes]


def describe(bench: Bench, witness: Witness) -> Finding:
    """Spell out a witness's deal and actions, and draw its positions, without asking again what went wrong."""
    pair, finding, path = bench.pair, witness.finding, witness.path
    states: list[State] = list(pair.deals[path.deal])
    if len(pair.deals) > 1:
        finding.deal = plain(states[0]["board"] if pair.module.dialect == "board" else None)
    frames = deque([_frame(pair, 0, None, states)], _MOST_FRAMES)
    steps = iter(enumerate(path.steps, 1))
    for depth, step in steps:
        pair.trail.follow(Path(path.deal, path.steps[: depth - 1]))
        knowing = next((side for side in (1, 0) if states[side] is not None), None)
        if knowing is None:
            break
        rules = (pair.module, pair.game)[knowing]
        if step == IMAGINE:
            mover = rules.current_player(states[knowing])
            guesses = rules.infer_states(rules.observation(states[knowing], mover), mover)
            guess = guesses[next(steps)[1] % len(guesses)]
            finding.imagined, states = Imagined(len(finding.actions), plain(guess)), [guess, guess]
            frames.append(_frame(pair, len(finding.actions), None, states))
            continue
        action = next(
            (action for action in rules.legal_actions(states[knowing]) if code(action) == step), step
        )
        finding.actions.append(action)
        if depth == len(path.steps) and finding.function == "apply_action" and finding.kind != "mismatch":
            states = [None, None if pair.solo else states[1]]
        pair.trail.follow(Path(path.deal, path.steps[:depth]))
        states = [
            _after(side, state, action) for side, state in zip((pair.module, pair.game), states, strict=True)
        ]
        frames.append(_frame(pair, len(finding.actions), action, states))
    finding.frames = list(frames)
    return finding


def _after(rules: Rules, state: State, action: int | str) -> State:
    with suppress(Fault, OffPath):
        if state is not None and action in rules.legal_actions(state):
            return rules.apply_action(state, action)
    return None


def _frame(pair: Pair, ply: int, action: int | str | None, states: list[State]) -> Frame:
    mine, truth = states
    drawer = pair.game if pair.same_layout else pair.module
    module = None if mine is None else drawer.draw(mine)
    return Frame(ply, action, module, None if truth is None or pair.solo else pair.game.draw(truth))


def reachable_lines(bench: Bench) -> list[int]:
    script = bench.pair.loaded_module.script
    return sorted(rule_lines(script.tree)) if script else []
