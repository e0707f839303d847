"""A module and the game that it is held against, loaded side by side."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial

from msgspec import Struct

from cwm.checks.alignment import align
from cwm.checks.matching import match_deals, match_payoffs, true_returns
from cwm.contract.errors import CwmError, Fault
from cwm.contract.rules import State
from cwm.contract.settings import Settings
from cwm.contract.trail import Trail
from cwm.loading import Loaded
from cwm.loading.adapters import layers
from cwm.loading.source import Origin
from cwm.loading.spelling import Translation
from cwm.loading.strings import StringRules

# Who is being called, as the trail shows it.
MODULE, GAME = 1, 2
#: Payoffs this close are equal: the same sum can be taken in another order.
TOLERANCE = 1e-9


class Task(Struct, frozen=True):
    """All that a worker is told. Without a game, the module is held against itself."""

    module: Origin
    game: Origin | None
    settings: Settings
    #: The user's translation between the two sides' actions.
    actions: Origin | None = None
    #: The hash of the recorded games, which reach the worker a few at a time.
    trajectories: str | None = None


def broken_reference(name: str, problem: object) -> CwmError:
    return CwmError(f"the reference {name} is broken, so the module was not judged: {problem}")


class Pair:
    """Making one raises Fault if the module does not load."""

    def __init__(self, task: Task, trail: Trail, solo_caller: int = MODULE) -> None:
        self.task, self.trail = task, trail
        self.solo = task.game is None
        if task.game is None:
            self.loaded_module = self.loaded_game = Loaded(task.module, trail, solo_caller)
        else:
            trail.sample_limit = min(trail.limit, 1000)  # the game will show up a module that never ends
            with self.reference():
                self.loaded_game = Loaded(task.game, trail, GAME)
                game = self.loaded_game.rules
                _, _, hidden = game.initial_states(), game.players, game.hidden
            self.loaded_module = Loaded(task.module, trail, MODULE, hidden)
        self._align()
        self.module, self.game = self.loaded_module.rules, self.loaded_game.rules
        boards = self.module.dialect == self.game.dialect == "board"
        if task.settings.layout == "same" and not boards:
            raise CwmError("--layout same needs both the module and the game to be in the board dialect")
        self.same_layout = boards and (self.solo or task.settings.layout != "own")
        #: Whether observations and inferred states can be compared as they are.
        self.same_views = self.same_layout and self.game.hidden
        with self.reference():
            capacity = self.game.capacity
        self.module.capacity = self.game.capacity = max(capacity, self.module.capacity)

    def _align(self) -> None:
        """Have both sides speak the same actions."""
        module, game = self.loaded_module, self.loaded_game
        if not self.solo:
            translation = Translation(self.task.actions, self.trail, GAME) if self.task.actions else None
            module.rules, game.rules = align(module.rules, game.rules, translation, self.reference)
        elif self.task.actions:
            raise CwmError("--actions needs a game to translate to: add --game GAME")
        elif isinstance(module.rules, StringRules):
            module.rules.players  # noqa: B018 (it may fail)
            # States of this dialect are compared with nothing else.
            module.rules.repeats["apply_action"] = max(module.rules.repeats["apply_action"], 2)

    @contextmanager
    def reference(self) -> Iterator[None]:
        """Around calls to the game, so that the module is never blamed for them."""
        try:
            yield
        except Fault as fault:
            if self.task.game is None:
                raise
            where = f" (line {fault.line})" if fault.line else ""
            moves = f", after {len(steps)} moves" if (steps := self.trail.path.steps) else ""
            raise broken_reference(self.task.game.name, f"{fault}{where}{moves}") from None

    @cached_property
    def deals(self) -> list[tuple[State, State]]:
        """For each deal of the game, the module's state and the game's. Raises Fault where they differ."""
        with self.reference():
            true_deals = self.game.initial_states()
        deals = match_deals(self.module, true_deals, self.game, self.same_layout, self.reference)
        if not self.solo and isinstance(own := layers(self.module)[-1], StringRules):
            own.referee = partial(true_returns, self.module, self.game)
        return deals

    @cached_property
    def payoff_map(self) -> tuple[float, float]:
        """The factor and the offset that turn the module's final payoffs into the game's."""
        if self.same_layout or self.solo:
            return 1.0, 0.0
        return match_payoffs(self.module, self.game, self.deals)

    def same_payoffs(self, mine: dict[int, float], true: dict[int, float], *, over: bool) -> bool:
        factor, offset = self.payoff_map
        return len(mine) == len(true) and all(
            math.fabs(factor * got + offset * over - expected) <= TOLERANCE * (1 + abs(expected))
            for got, expected in zip(mine.values(), true.values(), strict=True)
        )
