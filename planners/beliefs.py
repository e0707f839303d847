"""The states that a planner searches from: the real one, or guesses at what its player cannot see."""

from typing import Any

from cwm.contract.cursor import Cursor
from cwm.contract.errors import CwmError
from cwm.contract.rules import Action, Rules, code
from cwm.contract.streams import stream
from cwm.contract.trail import IMAGINE, Route
from cwm.contract.values import brief, plain


def roots(real: Cursor, count: int, seed: int, seen: Any = None) -> list[Cursor]:
    """The position itself, or where information is hidden `count` guesses that use only the mover's view.

    `seen` is the mover's observation, where the game supplies it instead of these rules.
    """
    rules = real.visit().rules
    if not rules.hidden:
        return [real]
    require_plannable(rules)
    seeds = [stream(seed, "guess", index) for index in range(count)]
    return _inferred(real, seeds, seen) if rules.inference == "states" else _resampled(real, seeds)


def require_plannable(rules: Rules) -> None:
    if not isinstance(rules, Rules):
        raise CwmError("a planner takes the rules that cwm.load gives")
    if reason := rules.why_unplannable():
        raise CwmError(f"nothing can plan: {reason}")


def route_of(rules: Rules, history: list[Action]) -> Route:
    """Where rules have several deals, a history names its own by an index before the first action."""
    deal, *actions = history if len(rules.initial_states()) > 1 else (0, *history)
    return Route(int(deal), tuple(map(code, actions)))


def _inferred(real: Cursor, seeds: list[int], seen: Any) -> list[Cursor]:
    rules, mover = real.rules, real.mover
    states = rules.infer_states(rules.observation(real.state, mover) if seen is None else seen, mover)
    guesses = (Cursor(rules, state, real.route.then(IMAGINE, index)) for index, state in enumerate(states))
    live = [guess for guess in guesses if is_turn(guess.visit(), mover)]
    real.visit()
    if not live:
        message = f"gives no state that is still in play with player {mover} to move"
        raise rules.fault("infer_states", "invalid", message, got=plain(states))
    return [live[seed % len(live)] for seed in seeds]


def _resampled(real: Cursor, seeds: list[int]) -> list[Cursor]:
    rules, mover = real.rules, real.mover
    histories = list(rules.resample(real.state, seeds))
    routes = [route_of(rules, history) for history in histories]
    ends = {
        route: Cursor.start(rules, route.deal).reach(route.steps[: rules.trail.limit])
        for route in set(routes)
    }
    live = [end for route in routes if (end := ends[route]) and is_turn(end, mover)]
    real.visit()
    if not live:
        message = f"gives {brief(histories[0])}, which is no legal way to a turn of player {mover}"
        raise rules.fault("resample", "invalid", message, got=histories[0])
    return live


def is_turn(cursor: Cursor, mover: int) -> bool:
    return not cursor.over and cursor.mover == mover
