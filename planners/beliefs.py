"""The states that a planner searches from: the real one, or guesses at what its player cannot see."""

from typing import Any, NamedTuple

from cwm.contract.errors import CwmError, Fault
from cwm.contract.rules import Action, Rules, State, code
from cwm.contract.streams import stream
from cwm.contract.trail import IMAGINE, Path
from cwm.contract.values import brief, plain


class Root(NamedTuple):
    """A state to search from, and the path that leads to it."""

    state: State
    path: Path


def roots(rules: Rules, state: State, path: Path, count: int, seed: int, seen: Any = None) -> list[Root]:
    """The state itself, or where information is hidden `count` guesses that use only the mover's view.

    `seen` is the mover's observation, where the game supplies it instead of these rules.
    """
    rules.trail.follow(path)
    if not rules.hidden:
        return [Root(state, path)]
    if rules.inference is None:
        reason = rules.why_no_inference or f"{rules.name} cannot sample the states that a player might be in"
        raise CwmError(f"nothing can plan: {reason}")
    mover = rules.current_player(state)
    if rules.inference == "histories":
        return _resampled(rules, state, mover, count, seed)
    inferred = rules.infer_states(rules.observation(state, mover) if seen is None else seen, mover)
    live = []
    for index, guess in enumerate(inferred):
        root = Root(guess, path.then(IMAGINE, index))
        rules.trail.follow(root.path)
        if _is_live(rules, guess, mover):
            live.append(root)
    rules.trail.follow(path)
    if not live:
        message = f"gives no state that is still in play with player {mover} to move"
        raise Fault("infer_states", "invalid", message, got=plain(inferred))
    return [live[stream(seed, "guess", index) % len(live)] for index in range(count)]


def beginning(rules: Rules, history: list[Action]) -> tuple[int, State, list[Action]]:
    """The deal of a history, its state, and the actions after it.

    Where rules have several deals, a history names its own by an index before the first action.
    """
    deals = rules.initial_states()
    deal, *actions = history if len(deals) > 1 else (0, *history)
    return int(deal), deals[int(deal)], actions


def _resampled(rules: Rules, state: State, mover: int, count: int, seed: int) -> list[Root]:
    histories = [rules.resample(state, mover, stream(seed, "guess", index)) for index in range(count)]
    path = rules.trail.path
    live = [root for history in histories if (root := _replayed(rules, history, mover))]
    rules.trail.follow(path)
    if not live:
        message = f"gives {brief(histories[0])}, which is no legal way to a turn of player {mover}"
        raise Fault(rules.function_name("resample"), "invalid", message, got=histories[0])
    return live


def _replayed(rules: Rules, history: list[Action], mover: int) -> Root | None:
    deal, state, actions = beginning(rules, history)
    rules.trail.follow(Path(deal))
    for action in actions[: rules.trail.limit]:
        if rules.is_terminal(state) or action not in rules.legal_actions(state):
            return None
        rules.trail.push(code(action))
        state = rules.apply_action(state, action)
    return Root(state, rules.trail.path) if _is_live(rules, state, mover) else None


def _is_live(rules: Rules, state: State, mover: int) -> bool:
    return not rules.is_terminal(state) and rules.current_player(state) == mover
