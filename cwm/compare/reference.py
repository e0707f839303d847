"""Seeing that a user's reference keeps the contract, before a module is blamed for differing from it."""

from collections.abc import Iterable

from cwm.compare.authority import examine
from cwm.contract.errors import GAME
from cwm.contract.trail import Route, Trail
from cwm.pairing.pair import Amendments, Task, pair_up


def require_sound_reference(task: Task, trail: Trail, routes: Iterable[Route]) -> None:
    """Hold the reference against itself along some routes. Raises GameFault."""
    if task.game and task.game.text is not None:
        alone = pair_up(Task(task.game, None, task.settings), trail, Amendments(unplayed=True), GAME)
        for route in routes:
            examine(alone, Route(route.deal % len(alone.deals), route.steps))
