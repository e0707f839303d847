"""Differences where our planners never ask: after the end, and in rewards before it. They are only notes."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from typing import Any

from cwm.checks.hunt import planner_routes
from cwm.compare.authority import Position, pays_otherwise_early, walk
from cwm.contract.cursor import OffRoute
from cwm.contract.errors import Fault, ModuleFault
from cwm.contract.facts import facts_of
from cwm.contract.rules import Rules, State
from cwm.contract.values import frozen
from cwm.pairing.pair import Pair
from cwm.running.evidence import Result

_MOST_SAMPLES = 60
UNASKED = "Our planners never ask there; others may."


def harmless_differences(pair: Pair, planner_games: int) -> Result[None]:
    routes = [game.route for game in facts_of(pair.game).samples if game.ended][:_MOST_SAMPLES]
    notes = set()
    for route in routes + planner_routes(pair, planner_games, 0).value:
        with suppress(ModuleFault, OffRoute):
            for position in walk(pair, route):
                if not position.mine.over and pays_otherwise_early(pair, position):
                    how = "fails" if pair.alone else "fails or differs from the game's"
                    notes.add(f"Before the end, {pair.module.function_name('returns')} {how}. {UNASKED}")
            if position.mine.over:
                notes.update(_after_the_end(pair, position))
    return Result(None, notes=sorted(notes))


def _after_the_end(pair: Pair, position: Position) -> Iterator[str]:
    questions: dict[str, Callable[[Rules, Any], Hashable]] = {"legal_actions": _actions}
    if pair.module.layout and pair.module.layout == pair.game.layout:
        questions["current_player"] = lambda _, state: repr(state["current_player"])
    if pair.same_views:
        questions |= {"observation": _observations, "infer_states": _inferences}
    for name, question in questions.items():
        got, expected = (_answer(question, cursor.rules, cursor.state) for cursor in position)
        expected = () if name == "legal_actions" and pair.alone else expected
        if got != expected and expected is not None:
            how = "fails" if got is None else "lists moves" if expected == () else "differs from the game's"
            function = name if name == "current_player" else pair.module.function_name(name)
            yield f"After the end, {function} {how}. {UNASKED}"


def _answer(question: Callable[[Rules, Any], Hashable], rules: Rules, state: State) -> Hashable:
    try:
        return question(rules, state)
    except Fault:
        return None


def _actions(rules: Rules, state: State) -> Hashable:
    return tuple(rules.legal_actions(state))


def _observations(rules: Rules, state: State) -> Hashable:
    return frozen([rules.observation(state, player) for player in rules.players])


def _inferences(rules: Rules, state: State) -> Hashable:
    """The boards alone, since the current player means nothing after the end."""
    inferred = (rules.infer_states(rules.observation(state, player), player) for player in rules.players)
    return tuple(frozenset(repr(guess["board"]) for guess in guesses) for guesses in inferred)
