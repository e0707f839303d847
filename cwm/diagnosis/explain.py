"""The units that finish findings."""

from collections import deque
from contextlib import suppress
from typing import Any

from cwm.checks.bench import Bench
from cwm.checks.examine import Witness, examine
from cwm.checks.pair import Pair, broken_reference
from cwm.checks.soundness import require_sound_reference
from cwm.contract.errors import Fault
from cwm.contract.rules import Action, Rules, State, code
from cwm.contract.trail import IMAGINE, Path
from cwm.contract.values import plain
from cwm.diagnosis.causes import distinct_causes
from cwm.diagnosis.shrink import realize
from cwm.diagnosis.suspects import rule_lines
from cwm.loading.adapters import Dealt, layers
from cwm.reports.model import Finding, Frame, Imagined

_MOST_FRAMES = 200


def explain(bench: Bench, witnesses: list[Witness], budget: int) -> list[Finding]:
    """One finding for each cause among witnesses of one function and kind, which come shortest first."""
    pair, first = bench.ready, witnesses[0]
    checks = list(dict.fromkeys(check for witness in witnesses for check in witness.finding.checks))
    if first.finding.kind in ("endless", "nondeterministic", "knowledge"):
        return [describe(bench, first)]
    witnesses = [realize(pair, witness) for witness in witnesses]
    causes = distinct_causes(
        pair, sorted(witnesses, key=lambda witness: IMAGINE in witness.path.steps), budget
    )
    require_sound_reference(pair, [witness.path for witness in causes], samples=20)
    for witness in causes:
        witness.finding.checks = checks
        if witness.finding.kind == "mismatch" and not _repeats_afresh(pair, witness.path):
            witness.finding.kind = "nondeterministic"
            witness.finding.message += ". It is not deterministic: freshly loaded, it answers rightly"
    return [describe(bench, witness) for witness in causes]


def _repeats_afresh(pair: Pair, path: Path) -> bool:
    """Whether a disagreement survives loading both sides again. Raises if the reference's answer changed."""
    fresh = Pair(pair.task, pair.trail)
    if examine(fresh, path):
        return True
    if pair.same_layout and not pair.solo:
        fresh.game = pair.game
        if examine(fresh, path):
            raise broken_reference(
                pair.game.name, "it is not deterministic: freshly loaded, it answers otherwise"
            )
    return False


def describe(bench: Bench, witness: Witness) -> Finding:
    """Spell out a witness's deal and actions, and draw its positions, without asking again what went wrong."""
    pair, finding, path = bench.pair, witness.finding, witness.path
    mine, truth = pair.deals[path.deal]
    finding.lines = finding.lines or _definition(pair, finding.function)
    finding.deal = _deal(pair, path.deal)
    dealt = (layer for layer in layers(pair.module) if isinstance(layer, Dealt))
    finding.opening = next((list(layer.openings[path.deal]) for layer in dealt), None)
    frames = deque([_frame(pair, 0, None, mine, truth)], _MOST_FRAMES)
    steps = enumerate(path.steps, 1)
    for depth, step in steps:
        pair.trail.follow(Path(path.deal, path.steps[: depth - 1]))
        if step == IMAGINE:
            rules, state = (pair.game, truth) if pair.same_views else (pair.module, mine)
            guess = _guess(rules, state, next(steps)[1])
            mine, truth = guess, guess if pair.same_views else None
            finding.imagined = Imagined(len(finding.actions), plain(guess))
            frames.append(_frame(pair, len(finding.actions), None, mine, truth))
            continue
        true_actions = {} if pair.solo else _actions(pair.game, truth)
        own_actions = true_actions if step in true_actions else _actions(pair.module, mine)
        action = own_actions.get(step, step)
        finding.actions.append(action)
        pair.trail.follow(Path(path.deal, path.steps[:depth]))
        fatal = depth == len(path.steps) and finding.function == "apply_action" and finding.kind != "mismatch"
        mine = _after(pair.module, mine, action) if step in own_actions and not fatal else None
        truth = _after(pair.game, truth, action) if step in true_actions else None
        frames.append(_frame(pair, len(finding.actions), action, mine, truth))
    finding.frames = list(frames)
    if finding.message.startswith("gives chance the wrong odds"):  # say which outcome each weight is of
        outcomes = _actions(pair.game, truth).values()
        finding.expected, finding.got = (
            dict(zip(outcomes, odds, strict=True)) for odds in (finding.expected, finding.got)
        )
    return finding


def _definition(pair: Pair, function: str) -> list[int]:
    """The line of a function's `def`, for a finding whose calls cannot be traced."""
    statements = pair.loaded_module.script.tree.body if pair.loaded_module.script else []
    return [top.lineno for top in statements if getattr(top, "name", None) == function][-1:]


def _deal(pair: Pair, index: int) -> Any:
    """The deal as a board, or else as chance's opening moves. None where there is only one."""
    if len(pair.deals) == 1:
        return None
    for rules, state in zip((pair.module, pair.game), pair.deals[index], strict=True):
        if rules.dialect == "board":
            return plain(state["board"])
    return list(pair.game.openings[index])


def _guess(rules: Rules, state: State, index: int) -> State:
    with suppress(Fault, IndexError):
        if state is not None:
            mover = rules.current_player(state)
            return rules.infer_states(rules.observation(state, mover), mover)[index]
    return None


def _actions(rules: Rules, state: State) -> dict[int, Action]:
    with suppress(Fault):
        if state is not None and not rules.is_terminal(state):
            return {code(action): action for action in rules.legal_actions(state)}
    return {}


def _after(rules: Rules, state: State, action: Action) -> State:
    with suppress(Fault):
        return None if state is None else rules.apply_action(state, action)
    return None


def _frame(pair: Pair, ply: int, action: Action | None, mine: State, truth: State) -> Frame:
    drawer = pair.game if pair.same_layout else pair.module
    module = None if mine is None else drawer.draw(mine)
    return Frame(ply, action, module, None if truth is None or pair.solo else pair.game.draw(truth))


def reachable_lines(bench: Bench) -> list[int]:
    script = bench.pair.loaded_module.script
    return sorted(rule_lines(script.tree)) if script else []
