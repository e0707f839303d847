"""`reset` is a rule too: a game on an object that has been played must be the same as on a new one."""

import ast
from collections.abc import Hashable
from contextlib import suppress
from itertools import product
from random import Random
from typing import Any

from msgspec.structs import replace

from cwm.checks.questions import doubt_caches, watching_questions
from cwm.compare.whole_games import Contender, WholeGames
from cwm.contract.cursor import Cursor
from cwm.contract.errors import ModuleFault
from cwm.contract.facts import Sample, facts_of
from cwm.contract.finding import Finding
from cwm.contract.rules import CHANCE, Action, Rules, State
from cwm.contract.terms import Terms
from cwm.contract.values import attributes, brief, plain, spread
from cwm.dialects.common.adapters import innermost
from cwm.loader.identity import read_in_full
from cwm.pairing.gathering import TooManyResults, results_of
from cwm.pairing.pair import Pair
from cwm.reports.model import Report
from cwm.running.evidence import Result
from cwm.running.prices import Allowance
from cwm.running.run import Run

_GAMES, _CONFIRMING, _CHANGED_ENDS = 30, 12_000, 8
#: What Gymnasium and PettingZoo add to an object when they first need it.
MADE_ON_USE = {"_np_random", "_np_random_seed", "_skip_agent_selection"}


def check_reset(run: Run, report: Report, allowance: Allowance) -> None:
    if run.survey.methods is not None and (finding := run.do("load", play_again)):
        report.findings.append(finding)


def check_every_reset(run: Run, report: Report, allowance: Allowance) -> None:
    """What a proof needs: that no end at all leaves anything behind."""
    if run.survey.methods is not None and run.may_be_proved(report):
        moves = allowance.count(run.prices.interpreted_step / 2, 1000)
        report.findings += filter(None, [run.do("hunt", reset_every_end, moves)])


def play_again(pair: Pair) -> Result[Finding | None]:
    rules = innermost(pair.module)
    left = left_by_a_game(rules) if _has_reset(pair) else None
    return Result(left and _finding(pair, *left))


def reset_every_end(pair: Pair, moves: int) -> Result[Finding | None]:
    """Games after some of the ends that leave the object changed are played. If they go as usual, a doubt stays."""
    if not _has_reset(pair):
        return Result(None)
    rules = innermost(pair.module)
    first = _starts(rules, rules.initial_state())
    if not first[0]:
        doubt = "It cannot be copied, so reset was tried after only some games."
        return Result(None, doubts={"purity": doubt})
    try:
        with watching_questions(pair):
            ends, is_whole = places_in(rules, moves)
    except ModuleFault as fault:
        return Result(replace(Finding.of(fault), checks=["hunt"]))
    doubt_caches(pair)
    tried = spread(ends, max(2 * moves // len(first), 1))
    is_whole &= len(tried) == len(ends) and _has_few_starts(rules)
    changed = [end for end in tried if _starts(rules, rules.restarted(end)) != first]
    for end, sample in product(spread(changed, _CHANGED_ENDS), _ended_samples(rules)):
        if isinstance(difference := _play_after(rules, end, sample), str):
            return Result(_finding(pair, difference, end))
    if changed:
        kept = ", ".join(sorted(_kept(rules, changed[0]))) or "something"
        return Result(
            None, doubts={"purity": f"reset keeps {kept} from the last game, which may bear on a later one."}
        )
    doubt = "reset was tried after only some ends of a game. A higher --effort allows more."
    return Result(None, doubts={} if is_whole else {"purity": doubt})


def left_by_a_game(rules: Rules) -> tuple[str, State] | None:
    """A difference that some sample games on one object make to the next, and the end of the last of them."""
    samples = _ended_samples(rules)
    end = samples[-1].states[-1] if samples else None
    for sample in samples:
        if isinstance(later := _play_after(rules, end, sample), str):
            return later, end
        end = sample.states[-1] if later is None else later
    return None


def _has_reset(pair: Pair) -> bool:
    script = pair.loaded_module.script
    return script is not None and hasattr(script.owner.kind, "reset")  # type: ignore[attr-defined]


def _ended_samples(rules: Rules) -> list[Sample]:
    return [sample for sample in facts_of(rules).samples if sample.ended][: rules.trail.affordable(_GAMES, 2)]


def _finding(pair: Pair, difference: str, end: State) -> Finding:
    rules, script = innermost(pair.module), pair.loaded_module.script
    assert script
    return Finding(
        function=rules.function_name("initial_state"),
        kind="nondeterministic",
        reason="reset",
        message=f"leaves something of the last game behind: {difference}",
        lines=_lines(script.tree, _kept(rules, end)),
        checks=["load"],
    )


def places_in(rules: Rules, moves: int) -> tuple[list[State], bool]:
    """The places at which a game may be left, among those that so many moves reach, and whether those are all."""
    reached, seen, ends = list(rules.initial_states()), set[Hashable](), list[State]()
    for state in reached:
        if (name := rules.identity(rules.unwound(state).state)) in seen:
            continue
        seen.add(name)
        if rules.is_terminal(state):
            rules.audit(state)
            ends.append(state)
        elif len(reached) > moves:
            return ends, False
        else:
            ends += [state] * (rules.current_player(state) != CHANCE)
            reached += (rules.apply_action(state, action) for action in rules.moves(state))
    return ends, True


def _play_after(rules: Rules, end: State, game: Sample) -> State | str | None:
    """Play a game on an object that has come to an end before. Gives its new end, or how the game differs.

    None says that other draws led to another game, with no difference in the odds.
    """
    has_drawn, played = False, list[Action]()
    try:
        again = rules.restarted(end)
        for state, action in zip(game.states, [*game.actions, None], strict=False):
            got, expected = _answers(rules, again), _answers(rules, state)
            has_drawn |= "outcomes" in got.keys() | expected.keys()
            if what := next((what for what in expected if got.get(what) != expected[what]), None):
                break
            if action is None:
                return again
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
    """The attributes that differ between a first game and a later one."""
    both = zip(
        *(_starts(rules, start) for start in (rules.initial_state(), rules.restarted(end))), strict=False
    )
    return {name for first, later in both for name in first | later if first.get(name) != later.get(name)}


def _has_few_starts(rules: Rules) -> bool:
    with suppress(TooManyResults):
        return bool(results_of(rules, rules.initial_state()))
    return False


def _starts(rules: Rules, start: State) -> list[dict[str, Any]]:
    """The object's parts after each way in which chance can deal; or if those are too many, after a fixed one."""
    try:
        states = [result.state for result in results_of(rules, start)]
    except TooManyResults:
        game = Cursor(rules, start).at_random(Random(0))
        states = [next(at.state for at in game if at.over or at.mover != CHANCE)]
    return list(map(_in_full, states))


def _in_full(state: State) -> dict[str, Any]:
    if state["env"] is None:
        return {}
    fields = {name: value for name, value in attributes(state["env"]).items() if name not in MADE_ON_USE}
    parts = fields | {"an observation": state["seen"]}
    return {name: read_in_full(value, {}) or plain(value) for name, value in parts.items()}


def _lines(tree: ast.Module, kept: set[str]) -> list[int]:
    """Where `reset` reads what is kept, where the constructor sets it, and then `reset` itself."""
    methods = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]

    def naming(name: str, context: type) -> list[int]:
        nodes = (node for method in methods if method.name == name for node in ast.walk(method))
        uses = (node for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, context))
        return [node.lineno for node in uses if node.attr in kept]

    resets = [method.lineno for method in methods if method.name == "reset"]
    return list(dict.fromkeys([*naming("reset", ast.Load)[:1], *naming("__init__", ast.Store)[:2], *resets]))
