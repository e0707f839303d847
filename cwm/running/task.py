"""From what a user names to a task for the workers."""

import os
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from cwm.contract.errors import CwmError, Fault, SetupError, broken_reference
from cwm.contract.settings import Settings
from cwm.loading import Origin, Spec, locate
from cwm.pairing.pair import Task
from cwm.running.own_planner import broken_planner
from cwm.storage.records import read_games


class Request(Struct, frozen=True):
    """What a module is to be held against, and how."""

    game: Spec | None
    settings: Settings
    actions: Spec | None = None
    trajectories: Path | None = None
    #: Further folders from which files may be imported.
    path: tuple[Spec, ...] = ()

    def __post_init__(self) -> None:
        if self.trajectories is None:
            return
        if "gate" not in self.settings.checks or self.settings.gate_games or self.settings.mix:
            raise SetupError(
                "recorded games are the gate: they need the gate check, and take no gate_games or mix"
            )
        if self.trajectories.exists() and not self.trajectories.is_file():
            raise SetupError(f"cannot read {self.trajectories}: recorded games must be in a regular file")
        next(read_games(self.trajectories, self.settings.max_plies))

    def task(self, module: Spec) -> Task:
        """Read the files. Raises Fault if the module's cannot hold a module."""
        settings, game, actions = self.settings, self.trusted(self.game), self.trusted(self.actions)
        planner = self.trusted(Path(settings.planner), broken_planner) if settings.own_planner else None
        origin = locate(module, settings.max_source_bytes, self.path)
        return Task(origin, game, settings, actions, planner=planner)

    def trusted(
        self, spec: Spec | None, broken: Callable[[str, str], CwmError] = broken_reference
    ) -> Origin | None:
        """A game or a file for whose faults the module is not blamed."""
        if spec is None:
            return None
        try:
            return locate(spec, self.settings.max_source_bytes, self.path)
        except Fault as fault:
            raise broken(os.fspath(spec), f"it {fault.message}") from None
