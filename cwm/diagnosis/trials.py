"""The questions on which a module's lines are judged: those that it gets wrong, and like ones that it does not."""

from contextlib import suppress
from typing import NamedTuple

from cwm.checks.examine import OffPath, Position, advance, compare, walk
from cwm.checks.pair import Pair
from cwm.contract.errors import Fault
from cwm.contract.rules import code
from cwm.contract.trail import IMAGINE, Path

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
        pair.trail.follow(position.path)
        try:
            for step in self.steps:
                position = advance(pair, position, step)
            compare(pair, position)
        except Fault as fault:
            return fault
        except OffPath:
            pass
        return None


def trial_at(pair: Pair, path: Path, function: str) -> Trial | None:
    """The trial of a function at the end of a path, if the module gets that far."""
    return _trial(pair, _positions(pair, path), path, function)


def trials_around(pair: Pair, paths: list[Path], function: str) -> list[Trial]:
    """Trials beside the last steps of some paths and on the way to them, and then in random games."""
    beside, before, ends, middles = (list[Trial | None]() for _ in range(4))
    for path in paths:
        positions = _positions(pair, path)
        before += [_trial(pair, positions, position.path, function) for position in positions]
        for parent in positions[-3:]:
            beside += [_trial(pair, positions, child, function) for child in _children(pair, parent)]
    for game in pair.game.samples:
        positions = _positions(pair, game.path)
        trials = [_trial(pair, positions, position.path, function) for position in positions]
        ends += trials[-1:]
        middles += trials[:-1]
    thinned = (_thin(list(filter(None, trials))) for trials in (beside, before, ends, middles))
    return list({(t.start.path, t.steps): t for trials in thinned for t in trials}.values())


def _trial(pair: Pair, positions: list[Position], path: Path, function: str) -> Trial | None:
    """In another layout a slip may have spoilt the state long before it shows, so the trial is the whole path."""
    depth = len(path.steps) - (function == "apply_action") if pair.same_layout else 0
    start = next((position for position in positions if len(position.path.steps) == depth), None)
    return None if start is None or IMAGINE in path.steps[depth:] else Trial(start, path.steps[depth:])


def _positions(pair: Pair, path: Path) -> list[Position]:
    positions: list[Position] = []
    with suppress(Fault, OffPath):
        positions.extend(walk(pair, path))
    return positions


def _children(pair: Pair, parent: Position) -> list[Path]:
    pair.trail.follow(parent.path)
    with suppress(Fault):
        if not pair.game.is_terminal(parent.truth):
            return [
                parent.path.then(code(action)) for action in pair.game.legal_actions(parent.truth)[:_SIBLINGS]
            ]
    return []


def _thin(trials: list[Trial]) -> list[Trial]:
    moves = sum(len(trial.steps) for trial in trials)
    return trials[:: max(len(trials) // _MOST_TRIALS, moves // _MOST_MOVES) + 1]
