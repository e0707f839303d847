"""Saying in a sentence or two what the game does that the module does not."""

import ast
from typing import Any

from cwm.contract.parts import Path, spelled
from cwm.contract.rules import OVER
from cwm.contract.values import brief, cut, in_natural_order
from cwm.explain.conditions import condition
from cwm.explain.experiments import Experiments
from cwm.explain.limits import Limit
from cwm.explain.localise import home_of_missing_rule
from cwm.explain.trials import MOVE, START, TURN, Trial

_SHOWN_FIELDS = 3


def account(experiments: Experiments, limit: Limit | None, *, has_edit: bool) -> str | None:
    """What a finding's message leaves out. An edit speaks for itself, so it gets no condition."""
    call = experiments.call
    if limit:
        moves = f"{limit.moves} moves" + ("" if limit.counts_chance else " by the players")
        return f"The game has a limit of {moves}. " + (
            f"The module ends every game by {limit.own}." if limit.own else "The module does not stop there."
        )
    if isinstance(call.answer, str) or not call.expected:
        return None
    paths = sorted(call.errors, key=repr)
    # The rest of its state is only what the object answered.
    if experiments.trials.pair.module.is_environment:
        paths = [path for path in paths if path[:1] == ("env",)]
    if not paths:
        return None
    is_linked = call.method in (MOVE, START) and not experiments.trials.pair.same_layout
    sentences = [_wrong_fields(experiments, paths)] if is_linked else []
    if not has_edit:
        sentences += filter(None, [_wrong_rule(experiments, paths[0])])
    return " ".join(sentences) or None


def _wrong_fields(experiments: Experiments, paths: list[Path]) -> str:
    call = experiments.call
    assert call.expected is not None
    assert not isinstance(call.answer, str)
    mine, true = (
        ", ".join(f"{spelled(path)} = {_shown(parts.get(path))}" for path in paths[:_SHOWN_FIELDS])
        for parts in (call.answer, call.expected)
    )
    more = f" ({len(paths) - _SHOWN_FIELDS} more differ)" if paths[_SHOWN_FIELDS:] else ""
    return f"{'It starts with' if call.method == START else 'That move gives'} {mine}, where the game has {true}{more}."


def _wrong_rule(experiments: Experiments, path: Path) -> str | None:
    """What the module never does, if that is the fault; when the fault shows; and where the rule belongs."""
    wrong, right, omissions = experiments.wrong, experiments.beside, experiments.omissions()
    is_there = experiments.has_cure or experiments.steps()
    missing = None if is_there else _missing_action(experiments) or _missing_end(wrong)
    if omissions:
        path = path if any(path in one.errors for one in omissions) else min(omissions[0].errors, key=repr)
        missing = f"the game changes {spelled(path)}, and the module leaves it as it is"
    if experiments.call.method == MOVE:  # one player's field goes by another condition than the other's
        calls = [one for one in (*wrong, *right) if not omissions or experiments.leaves_alone(one, [path])]
        wrong, right = (
            [one for one in calls if (path in one.errors) == is_wrong] for is_wrong in (True, False)
        )
    sentences = [f"A rule seems to be missing: {missing}."] * bool(missing)
    if when := condition(experiments, wrong, right):
        sentences.append(f"In the {len(wrong) + len(right):,} calls tried, that happens just when {when}.")
    if home := home_of_missing_rule(experiments):
        sentences.append(f"It may belong beside `{cut(ast.unparse(home), 70)}`.")
    return " ".join(sentences)


def _missing_action(experiments: Experiments) -> str | None:
    call, calls = experiments.call, (*experiments.wrong, *experiments.beside)
    if call.method != "legal_actions":
        return None
    never = in_natural_order(path[0] for path in call.errors.difference(*(one.answer for one in calls)))
    return f"the game allows {brief(never, 60)}, which the module never lists" if never else None


def _missing_end(wrong: list[Trial]) -> str | None:
    is_missing = all(one.method in TURN and one.expected == {(): OVER} for one in wrong)
    return "the game ends, and the module plays on" if is_missing else None


def _shown(value: object) -> str:
    return brief(_thawed(value), 60)


def _thawed(value: Any) -> object:
    """A field as plain data again."""
    match value:
        case ("dict", *items):
            return {key: _thawed(item) for key, item in items}
        case tuple():
            return list(map(_thawed, value))
    return value
