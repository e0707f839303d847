"""From what a user names to a task for the workers."""

import os
from collections.abc import Callable
from hashlib import file_digest
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from cwm.contract.errors import CwmError, Fault, SetupError, broken_reference
from cwm.contract.settings import Settings
from cwm.dialects.common.locate import locate
from cwm.loader.origin import Origin, Spec
from cwm.pairing.task import Task
from cwm.running.own_planner import broken_planner
from cwm.storage.records import read_batches, read_games

#: The recorded moves that serve as samples, to which terms are fitted.
_SAMPLED_MOVES = 5000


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
        task = Task(origin, game, settings, actions, planner=planner)
        if self.trajectories is None:
            return task
        with self.trajectories.open("rb") as file:
            digest = file_digest(file, "sha256").hexdigest()
        samples = next(read_batches(self.trajectories, settings.max_plies, _SAMPLED_MOVES))
        return replace(task, trajectories=digest, records=tuple(samples))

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
