"""Spelling out a witness's deal and actions, and drawing its positions, without asking again what went wrong."""

from collections import deque
from contextlib import suppress
from typing import Any

from cwm.contract.cursor import Cursor, OffRoute
from cwm.contract.errors import Fault
from cwm.contract.finding import Finding, Frame, Imagined, Witness
from cwm.contract.rules import Action
from cwm.contract.trail import IMAGINE, Route
from cwm.contract.values import plain
from cwm.pairing.guesses import handed_over, inferred_by_mover
from cwm.pairing.pair import Pair
from cwm.running.evidence import Result

_MOST_FRAMES = 200


def described(pair: Pair, witness: Witness) -> Result[Finding]:
    if witness.record:
        pair, witness.route = pair.against([witness.record]), Route(0, witness.route.steps)
    return Result(describe(pair, witness))


def describe(pair: Pair, witness: Witness) -> Finding:
    finding, (deal, route) = witness.finding, witness.route
    mine: Cursor | None
    truth: Cursor | None
    mine, truth = pair.starts(deal := deal % len(pair.deals))
    finding.lines = finding.lines or _definition(pair, finding.function)
    finding.deal, finding.opening, finding.actions = deal_of(pair, deal), pair.module.opening(mine.state), []
    frames, steps = deque([_frame(pair, 0, None, mine, truth)], _MOST_FRAMES), enumerate(route, 1)
    for depth, step in steps:
        action: Action | None = None
        if step == IMAGINE:
            guess = _guess(truth if pair.same_views else mine, next(steps)[1])
            mine, truth = guess and guess._replace(rules=pair.module), guess if pair.same_views else None
            finding.imagined = Imagined(len(finding.actions), plain(guess and guess.state))
        else:
            true_action = None if pair.alone else _legal(truth, step)
            action = _legal(mine, step) if true_action is None else true_action
            fatal = depth == len(route) and finding.function == "apply_action" and finding.kind != "mismatch"
            mine, truth = _after(None if fatal else mine, action), _after(truth, true_action)
            if (
                truth
                and witness.behind
                and pair.hands_over
                and (depth < len(route) or finding.function != "apply_action")
            ):
                mine = truth._replace(rules=pair.module, state=handed_over(pair, truth.state))
            finding.actions.append(action := step if action is None else action)
        frames.append(_frame(pair, len(finding.actions), action, mine, truth))
    finding.frames = list(frames)
    return finding


def _definition(pair: Pair, function: str) -> list[int]:
    script = pair.loaded_module.script
    names = (function, "step") if pair.module.is_environment else (function,)
    return list(filter(None, map(script.definition, names)))[:1] if script else []


def deal_of(pair: Pair, index: int) -> Any:
    """The deal as a board, or else as chance's opening moves. None where there is only one."""
    firsts = pair.module.initial_states() if pair.source.records else [mine for mine, _ in pair.deals]
    if len(firsts) == 1 and pair.module.key(firsts[0]) == pair.module.key(pair.deals[index][0]):
        return None
    mine, truth = pair.starts(index)
    shown = truth if mine.rules.has_chance and not pair.source.records else mine
    return shown.rules.deal_name(shown.state)


def deal_index(pair: Pair, name: Any) -> int:
    """The place of the deal that the module has a name for. None stands for the only one."""
    names = (pair.module.deal_name(mine) for mine, _ in pair.deals)
    return next((index for index, each in enumerate(names) if plain(each) == plain(name)), 0)


def _guess(cursor: Cursor | None, index: int) -> Cursor | None:
    with suppress(Fault, IndexError):
        if cursor:
            state = inferred_by_mover(cursor.visit().rules, cursor.state)[index]
            return Cursor(cursor.rules, state, cursor.route.then(IMAGINE, index))
    return None


def _legal(cursor: Cursor | None, step: int) -> Action | None:
    with suppress(Fault, OffRoute):
        return cursor.visit().legal(step) if cursor else None
    return None


def _after(cursor: Cursor | None, action: Action | None) -> Cursor | None:
    with suppress(Fault, OffRoute):
        return cursor.after(action) if cursor and action is not None else None
    return None


def _frame(pair: Pair, ply: int, action: Action | None, mine: Cursor | None, truth: Cursor | None) -> Frame:
    drawer = pair.game if pair.same_layout and pair.game.layout else pair.module
    game = pair.game.draw(truth.state) or None if truth and not pair.alone else None
    return Frame(ply, action, drawer.draw(mine.state) if mine else None, game)
