"""The questions on which a module's lines are judged: those that it gets wrong, and like ones that it does not."""

from contextlib import suppress
from typing import NamedTuple

from cwm.compare.authority import Position, advance, compare, walk
from cwm.contract.cursor import OffRoute
from cwm.contract.errors import Fault, ModuleFault
from cwm.contract.rules import code
from cwm.contract.trail import IMAGINE, Route
from cwm.pairing.pair import Pair

_SIBLINGS = 20
#: For each sort of passing trial: how many there may be, and how many moves they may make in all.
_MOST_TRIALS, _MOST_MOVES = 60, 600


class Trial(NamedTuple):
    """Some moves from a position, and then every question about where they lead."""

    start: Position
    steps: tuple[int, ...] = ()

    def fault(self, pair: Pair) -> Fault | None:
        """The first thing that goes wrong, if anything does."""
        position = self.start
        pair.trail.follow(position.route)
        try:
            for step in self.steps:
                position = advance(pair, position, step)
            compare(pair, position)
        except ModuleFault as fault:
            return fault
        except OffRoute:
            pass
        return None


def trial_at(pair: Pair, route: Route, function: str) -> Trial | None:
    """The trial of a function at the end of a route, if the module gets that far."""
    return _trial(pair, _positions(pair, route), route, function)


def trials_around(pair: Pair, routes: list[Route], function: str) -> list[Trial]:
    """Trials beside the last steps of some routes and on the way to them, and then in random games."""
    beside, before, ends, middles = (list[Trial | None]() for _ in range(4))
    for route in routes:
        positions = _positions(pair, route)
        before += [_trial(pair, positions, position.route, function) for position in positions]
        for parent in positions[-3:]:
            beside += [_trial(pair, positions, child, function) for child in _children(pair, parent)]
    for game in pair.game.facts.samples:
        positions = _positions(pair, game.route)
        trials = [_trial(pair, positions, position.route, function) for position in positions]
        ends += trials[-1:]
        middles += trials[:-1]
    thinned = (_thin(list(filter(None, trials))) for trials in (beside, before, ends, middles))
    return list({(t.start.route, t.steps): t for trials in thinned for t in trials}.values())


def _trial(pair: Pair, positions: list[Position], route: Route, function: str) -> Trial | None:
    """In another layout a slip may have spoilt the state long before it shows, so the trial is the whole route."""
    depth = len(route.steps) - (function == "apply_action") if pair.same_layout else 0
    start = next((position for position in positions if len(position.route.steps) == depth), None)
    return None if start is None or IMAGINE in route.steps[depth:] else Trial(start, route.steps[depth:])


def _positions(pair: Pair, route: Route) -> list[Position]:
    positions: list[Position] = []
    with suppress(ModuleFault, OffRoute):
        positions.extend(walk(pair, route))
    return positions


def _children(pair: Pair, parent: Position) -> list[Route]:
    with suppress(Fault, OffRoute):
        if not parent.truth.visit().over:
            return [
                parent.route.then(code(action))
                for action in pair.game.legal_actions(parent.truth.state)[:_SIBLINGS]
            ]
    return []


def _thin(trials: list[Trial]) -> list[Trial]:
    moves = sum(len(trial.steps) for trial in trials)
    return trials[:: max(len(trials) // _MOST_TRIALS, moves // _MOST_MOVES) + 1]
