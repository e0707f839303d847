"""What the paper's experiments run on."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cwm.checks.pair import Task
from cwm.checks.session import Progress, Session
from cwm.contract.settings import Runtime, settings_from
from cwm.experiments.study import Study, open_study, open_workers, task_for
from cwm.workers.saved import part


@dataclass(frozen=True)
class Lab:
    runtime: Runtime
    quick: bool = False
    seed: int = 0
    progress: Progress | None = None

    def count(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    def study(self, module: str, game: str, /, **settings: Any) -> AbstractContextManager[Study]:
        return open_study(*self._place(module, game, settings), self.progress)

    def alone(self, game: str, **settings: Any) -> AbstractContextManager[Session]:
        """Workers that have a game and no module."""
        return open_workers(*self._place(game, None, settings), self.progress)

    def _place(self, module: str, game: str | None, settings: dict[str, Any]) -> tuple[Task, Runtime]:
        """Each task saves its work in a folder of its own, whatever else is run and in whatever order."""
        task = task_for(module, game, settings_from({"seed": self.seed, **settings}))
        return task, part(self.runtime, f"{Path(module).name} {game} {self.seed} {settings}")
