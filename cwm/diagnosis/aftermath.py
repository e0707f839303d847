"""What a module answers after the end. Our planners never ask, but others may, so differences are notes."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any

from cwm.checks.bench import Bench
from cwm.checks.examine import OffPath, walk
from cwm.contract.errors import Fault
from cwm.contract.rules import Rules, State
from cwm.contract.values import frozen
from cwm.hunt.campaign import planner_paths

_MOST_SAMPLES = 60


def look_past_the_end(bench: Bench, planner_games: int) -> list[str]:
    pair = bench.ready
    paths = [game.path for game in pair.game.samples if game.ended]
    paths = paths[:_MOST_SAMPLES] + planner_paths(bench, planner_games, 0)
    bench.witnesses.clear()  # this is no check, so it finds nothing
    questions: dict[str, Callable[[Rules, Any], Hashable]] = {"legal_actions": _actions}
    if pair.module.dialect == pair.game.dialect == "board":
        questions["current_player"] = lambda _, state: repr(state["current_player"])
    if pair.same_views:
        questions |= {"observation": _observations, "infer_states": _inferences}
    notes = set()
    for path in paths:
        with suppress(Fault, OffPath):
            *_, (mine, truth, _, _) = walk(pair, path)
            if not pair.module.is_terminal(mine):
                continue
            for name, question in questions.items():
                got = _answer(question, pair.module, mine)
                expected = (
                    () if name == "legal_actions" and pair.solo else _answer(question, pair.game, truth)
                )
                if got != expected and expected is not None:
                    how = "lists moves" if expected == () else "differs from the game's"
                    how = "fails" if got is None else how
                    name = name if name == "current_player" else pair.module.function_name(name)
                    notes.add(f"After the end, {name} {how}. Our planners never ask there; others may.")
    return sorted(notes)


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
