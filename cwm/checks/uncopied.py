"""cwm makes each move on a copy, with Python's own numbers. Its users move one object, often with NumPy's."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import filterfalse
from typing import Any

import numpy as np

from cwm.checks.reset import MADE_ON_USE, places_in
from cwm.contract.cursor import Cursor
from cwm.contract.errors import Fault
from cwm.contract.rules import Rules, State
from cwm.contract.values import attributes, brief, plain, spread
from cwm.dialects.common.adapters import innermost
from cwm.dialects.common.environments import Environment, MadeCall, own_action
from cwm.dialects.open_spiel import SpielGame
from cwm.loader.generators import scripted
from cwm.loader.script import Script
from cwm.loader.tape import Tape
from cwm.pairing.pair import Pair
from cwm.reports.model import Report
from cwm.running.evidence import Result
from cwm.running.prices import Allowance
from cwm.running.run import Run

_MOST_PLACES = 1000


def check_uncopied(run: Run, report: Report, allowance: Allowance) -> None:
    if run.may_be_proved(report):
        run.do("hunt", play_uncopied, allowance.count(run.prices.interpreted_step / 2, 1000))


def play_uncopied(pair: Pair, moves: int) -> Result[None]:
    tests = _tests(pair)
    places = places_in(innermost(pair.module), moves)[0] if tests else []
    depth = max((len(state.history()) for state in places), default=0)
    tried = spread(places, min(_MOST_PLACES, 1 + moves // (1 + depth)))
    for who, agrees in tests.items():
        for state in filterfalse(agrees, tried):
            doubt = f"{who} comes to another position than was checked, after the moves {brief(state.history(), 100)}."
            return Result(None, doubts={"coverage": doubt})
    return Result(None)


def _tests(pair: Pair) -> dict[str, Callable[[State], bool]]:
    """By who is to come to a state, whether they do."""
    owner = pair.loaded_module.script and pair.loaded_module.script.owner
    if isinstance(owner, SpielGame):
        return {
            "A state that is never cloned": partial(
                _spiel_agrees, innermost(pair.module), _imported_anew(pair)
            )
        }
    if not (isinstance(owner, Environment) and owner.habits.can_be_copied):
        return {}
    agrees = partial(_object_agrees, innermost(pair.module), owner, _imported_anew(pair))
    return {
        "An object that is never copied": partial(agrees, as_numpy=False),
        "An object that is given NumPy values as actions": partial(agrees, as_numpy=True),
    }


def _imported_anew(pair: Pair) -> Script:
    """One object may spoil what a copy has no hold of, such as a global."""
    script = pair.with_module(pair.task.module).loaded_module.script
    assert script
    return script


def _spiel_agrees(rules: Rules, script: Script, state: State) -> bool:
    assert isinstance(script.owner, SpielGame)
    calls = _calls(rules, state)
    with suppress(Fault), scripted(Tape(tuple(outcome for _, draws in calls for outcome in draws))):
        spiel = script.guard.call("get_initial_state", script.owner.game.new_initial_state)
        for action, _ in calls[1:]:
            script.guard.call("apply_action", spiel.apply_action, int(action))
        return bool(plain(vars(spiel)) == plain(vars(state["spiel"])))
    return False


def _object_agrees(rules: Rules, owner: Environment, script: Script, state: State, *, as_numpy: bool) -> bool:
    assert isinstance(script.owner, Environment)
    expected, calls = owner.copy_of(state), _calls(rules, state)
    if as_numpy:
        calls = [(_as_sampled(expected, action), draws) for action, draws in calls]
    with suppress(Fault):
        env, paid = script.guard.call("apply_action", script.owner.played, calls)
        names = attributes(expected).keys() - MADE_ON_USE
        got, wanted = ({name: plain(getattr(each, name, None)) for name in names} for each in (env, expected))
        return bool(got == wanted and paid == state["paid"])
    return False


def _calls(rules: Rules, end: State) -> list[MadeCall]:
    calls: list[MadeCall] = [(None, ())]
    cursor = Cursor.start(rules)
    for action in end.history():
        if rules.drawn_at(cursor.state) is not None:
            calls[-1] = calls[-1][0], (*calls[-1][1], str(action))
        else:
            calls.append((own_action(cursor.state, action) if rules.is_environment else action, ()))
        cursor = cursor.after(action)
    return calls


def _as_sampled(env: Any, action: Any) -> Any:
    """As `action_space.sample()` gives it, or `np.flatnonzero` of a mask."""
    space = getattr(env, "action_space", None)
    if isinstance(action, tuple):
        return np.array(action) if type(space).__name__ in ("MultiDiscrete", "MultiBinary") else action
    is_sampled = callable(space) or hasattr(space, "sample") or any("mask" in name for name in dir(env))
    return np.int64(action) if is_sampled and type(action) is int else action
