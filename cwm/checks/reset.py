"""`reset` is a rule too: a game on an object that has been played must be the same as on a new one."""

import ast
from contextlib import suppress
from itertools import pairwise
from random import Random
from typing import Any

from cwm.compare.whole_games import Contender, WholeGames
from cwm.contract.cursor import Cursor
from cwm.contract.errors import ModuleFault
from cwm.contract.facts import Sample, facts_of
from cwm.contract.finding import Finding
from cwm.contract.rules import CHANCE, Action, Rules, State
from cwm.contract.terms import Terms
from cwm.contract.values import attributes, brief, plain
from cwm.dialects.common.adapters import innermost
from cwm.pairing.pair import Pair
from cwm.reports.model import Report
from cwm.running.evidence import Result
from cwm.running.prices import Allowance
from cwm.running.run import Run

_GAMES, _CONFIRMING = 30, 12_000


def check_reset(run: Run, report: Report, allowance: Allowance) -> None:
    if run.survey.methods is not None and (finding := run.do("load", play_again)):
        report.findings.append(finding)


def play_again(pair: Pair) -> Result[Finding | None]:
    rules, script = innermost(pair.module), pair.loaded_module.script
    if script is None or not hasattr(script.owner.kind, "reset"):  # type: ignore[attr-defined]
        return Result(None)
    if (left := left_by_a_game(rules)) is None:
        return Result(None)
    finding = Finding(
        function=rules.function_name("initial_state"),
        kind="nondeterministic",
        reason="reset",
        message=f"leaves something of the last game behind: {left[0]}",
        lines=_lines(script.tree, _kept(rules, left[1])),
        checks=["load"],
    )
    return Result(finding)


def left_by_a_game(rules: Rules) -> tuple[str, State] | None:
    """A difference that one sample game makes to the next, and the end of the first."""
    samples = [sample for sample in facts_of(rules).samples if sample.ended][
        : rules.trail.affordable(_GAMES, 2)
    ]
    for first, second in pairwise(samples + samples[:1]):
        if difference := _difference(rules, first.states[-1], second):
            return difference, first.states[-1]
    return None


def _difference(rules: Rules, end: State, game: Sample) -> str | None:
    """How a game differs if it is played on an object that has come to an end before."""
    has_drawn, played = False, list[Action]()
    try:
        again = rules.restarted(end)
        for state, action in zip(game.states, [*game.actions, None], strict=False):
            got, expected = _answers(rules, again), _answers(rules, state)
            has_drawn |= "outcomes" in got.keys() | expected.keys()
            if what := next((what for what in expected if got.get(what) != expected[what]), None):
                break
            if action is None:
                return None
            played.append(action)
            again = rules.apply_action(again, action)
    except ModuleFault as fault:
        return f"in the next game, after the moves {brief(played, 100)}, it {fault.message}"
    if not has_drawn:
        return (
            f"in the next game, after the moves {brief(played, 100)}, {what} is {brief(got.get(what or ''), 100)}. "
            f"On a new object it is {brief(expected[what or ''], 100)}"
        )
    # A pack that is left in another order, and shuffled, gives other games for the same draws but the same odds.
    used = Contender(rules, lambda: [rules.restarted(end)])
    games = WholeGames(used, Contender(rules, rules.initial_states), Terms(same_observations=rules.observes))
    with suppress(ModuleFault):
        if not rules.derived.get("resets fairly") and (unlike := games.unlike(_CONFIRMING, Random(0))):
            return unlike.told("the next game", "a first one")
    rules.derived["resets fairly"] = True
    return None


def _answers(rules: Rules, state: State) -> dict[str, Any]:
    if rules.is_terminal(state):
        return {"the end": True, "the result": rules.returns(state)}
    if (mover := rules.current_player(state)) == CHANCE:
        return {"outcomes": dict(zip(rules.legal_actions(state), rules.chance_weights(state), strict=True))}
    seen = rules.observation(state, mover)
    return {
        "the end": False,
        "the mover": mover,
        "the list of actions": rules.legal_actions(state),
        "the observation": seen,
    }


def _kept(rules: Rules, end: State) -> set[str]:
    """The attributes that differ between a first game and a later one, once chance has dealt alike."""
    starts = []
    for start in (rules.initial_state(), rules.restarted(end)):
        cursor = next(at for at in Cursor(rules, start).at_random(Random(0)) if at.over or at.mover != CHANCE)
        starts.append(plain(attributes(cursor.state["env"])))
    return {name for name in starts[0] | starts[1] if starts[0].get(name) != starts[1].get(name)}


def _lines(tree: ast.Module, kept: set[str]) -> list[int]:
    """Where the constructor sets what is kept, and then `reset` itself."""
    methods = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    stores = (
        node.lineno
        for method in methods
        if method.name == "__init__"
        for node in ast.walk(method)
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and node.attr in kept
    )
    return [*list(stores)[:2], *(method.lineno for method in methods if method.name == "reset")]
