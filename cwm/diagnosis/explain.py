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
from cwm.diagnosis.shrink import realize, shrink
from cwm.diagnosis.suspects import Tracer, rank, rule_lines, scores
from cwm.reports.model import Finding, Frame, Imagined

_MOST_CAUSES = 3
_MOST_FRAMES = 200
#: A line that scores less than this is run by too many passing calls to mark a cause of its own.
_TELLING = 0.5


def explain(bench: Bench, witnesses: list[Witness], budget: int) -> list[Finding]:
    """One finding for each cause among witnesses of one function and kind, which come shortest first."""
    pair, first = bench.ready, witnesses[0]
    checks = list(dict.fromkeys(check for witness in witnesses for check in witness.finding.checks))
    if first.finding.kind in ("endless", "nondeterministic", "knowledge"):
        return [describe(bench, first)]
    witnesses = [realize(pair, witness) for witness in witnesses]
    causes = _causes(pair, sorted(witnesses, key=lambda witness: IMAGINE in witness.path.steps), budget)
    for witness in causes:
        witness.finding.checks = checks
        if witness.finding.kind == "mismatch" and not examine(Pair(bench.task, bench.trail), witness.path):
            witness.finding.kind = "nondeterministic"
            witness.finding.message += ". It is not deterministic: freshly loaded, it answers rightly"
    return [describe(bench, witness) for witness in causes]


def _causes(pair: Pair, witnesses: list[Witness], budget: int) -> list[Witness]:
    """Witnesses have different causes if each group runs a line of its own that passing calls hardly do."""
    script = pair.loaded_module.script
    if script is None:
        return [shrink(pair, witnesses[0], lambda _: True, budget)]
    tracer = Tracer(pair, script, witnesses[0].finding.function)
    passing = tracer.passing([witness.path for witness in witnesses[:4]])
    left = [(witness, tracer.failing(witness)) for witness in witnesses]
    causes: list[Witness] = []
    while left and len(causes) < _MOST_CAUSES:
        score = scores([run for _, run in left], passing)
        line = max(score, key=lambda line: (score[line], line), default=0)
        alone = all(line not in run.lines for run in passing) and score.get(line, 0) >= _TELLING
        if causes and not alone and score.get(line, 0) < _TELLING:
            break
        group = [entry for entry in left if not alone or line in entry[1].lines]
        left = [entry for entry in left if entry not in group]
        shortest = shrink(
            pair, group[0][0], lambda other: not alone or line in tracer.failing(other).lines, budget
        )
        runs = [tracer.failing(shortest), *(run for _, run in group)]
        shortest.finding.lines = rank(script.tree, runs, passing, shortest.finding.lines)
        causes.append(shortest)
    return causes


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
