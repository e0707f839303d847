"""The parent's side of a run: it hands out jobs, and gathers their evidence."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from math import inf
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Raw

from cwm.contract.errors import CwmError
from cwm.contract.finding import Witness
from cwm.contract.settings import Runtime
from cwm.loading import OPENSPIEL
from cwm.pairing.pair import Amendments, Task
from cwm.running.budget import Budget, Rates, plan
from cwm.running.evidence import Evidence, Found, Work
from cwm.running.resume import SavedRun, still_wrong
from cwm.running.sizing import Sizing, size_up
from cwm.running.workplace import do_job, open_workplace
from cwm.workers import jobs
from cwm.workers.pool import Pool

Value = TypeVar("Value")

#: A confined worker can neither build it nor read it from the cache.
_OPENSPIEL_LIBRARY = "cwm.games.openspiel_library:library"

#: Told, as the work goes, a stage, how much of it is done, and its total.
Progress = Callable[[str, int, int], None]


class Stopped(CwmError):
    """A fault of the module leaves nothing to check: it cannot be paired, or by itself it never ends a game."""

    def __init__(self, witness: Witness) -> None:
        super().__init__(f"{witness.finding.function} {witness.finding.message}")
        self.witness = witness


class Run:
    """One module's workers, and the evidence so far."""

    def __init__(
        self, task: Task, pool: Pool, saved: SavedRun | None, progress: Progress, amendments: Amendments
    ) -> None:
        self.task, self.settings, self.pool, self.saved = task, task.settings, pool, saved
        self.progress, self.amendments, self.evidence = progress, amendments, Evidence()
        #: By stage, the work done in seconds of one core, and the games that its latest spans came to.
        self.spent: defaultdict[str, float] = defaultdict(float)
        self.reached: dict[str, int] = {}
        self._latest = Work()

    def amended(self, **changes: Any) -> "Run":
        """A run on the same workers, from the start."""
        amendments = msgspec.structs.replace(self.amendments, **changes)
        return Run(self.task, self.pool, self.saved, self.progress, amendments)

    @cached_property
    def sizing(self) -> Sizing:
        with self.showing("load"):
            sizing, *_ = self.map("load", size_up, [()] * self.pool.size)  # every worker compiles now
        if self.settings.engine == "native" and sizing.module.engine != "native":
            raise CwmError(f"{self.task.module.name} cannot be compiled: {self.evidence.interpreted}")
        return sizing

    @cached_property
    def budget(self) -> Budget:
        """The counts for this run. One that is resumed keeps those that it began with."""
        budget = plan(self.settings, self.sizing)
        if self.saved is None or self.amendments != Amendments():
            return budget
        if self.saved.is_older:
            holds = self.do("load", still_wrong, self.saved.witnesses())
            self.evidence.notes.add(self.saved.review(self.sizing, holds))
        return self.saved.first_budget(budget)

    @property
    def rates(self) -> Rates:
        return Rates(self.settings, self.sizing)

    def share(self, stage: str, count: int | None) -> float:
        """The work after which a stage stops. One whose count the user gave has no limit."""
        return self.rates.share(stage) if count is None and self.budget.metered else inf

    @contextmanager
    def showing(self, stage: str) -> Iterator[None]:
        """Show a stage that has no parts as begun, and then as done."""
        self.progress(stage, 0, 1)
        yield
        self.progress(stage, 1, 1)

    def do(self, stage: str, job: Callable[..., Found[Value]], *arguments: Any) -> Value:
        return next(self.map(stage, job, [arguments]))

    def map(
        self, stage: str, job: Callable[..., Found[Value]], calls: Iterable[tuple[Any, ...]]
    ) -> Generator[Value, None, None]:
        """Call `job(pair, *arguments)` in the workers. Only the results that are read count as evidence."""
        wrapped = (
            jobs.encode(do_job, self.amendments, Raw(jobs.encode(job, *arguments))) for arguments in calls
        )
        with closing(self.pool.map(wrapped, self.saved)) as replies:
            for reply in replies:
                if "finding" in msgspec.json.decode(reply, type=dict[str, Raw]):
                    witness = msgspec.json.decode(reply, type=Witness)
                    self.evidence.add(stage, Found(None, [witness]))
                    raise Stopped(witness)
                found: Found[Value] = jobs.result(job, reply)
                self.evidence.add(stage, found)
                self._latest = found.work
                # Each further game would take as long, and show no more.
                for witness in found.witnesses if self.task.game is None else ():
                    if witness.finding.kind == "endless":
                        raise Stopped(witness)
                yield found.value

    def spans(
        self,
        stage: str,
        job: Callable[..., Found[Value]],
        total: int,
        size: int,
        *arguments: Any,
        share: float = inf,
        simulations: int = 0,
        goal: Callable[[], int] | None = None,
    ) -> Generator[Value, None, None]:
        """Call `job(pair, start, stop, *arguments)` over `range(total)`, a span at a time, until the share is spent.

        `simulations` is that of the job's planner, if it has one. `goal` forecasts where the reader will stop.
        """
        starts, spent = range(0, total, size), 0.0
        self.progress(stage, 0, min(size, total) if goal or share < inf else total)
        calls = ((start, min(start + size, total), *arguments) for start in starts)
        with closing(self.map(stage, job, calls)) as values:
            for start, value in zip(starts, values, strict=True):
                self.reached[stage] = done = min(start + size, total)
                if self._latest.rollouts:
                    spent += (work := self.rates.of(self._latest, stage, simulations))
                    self.spent[stage] += work
                forecast = min(total, goal() if goal else total, done * share / spent if spent else total)
                self.progress(stage, done, max(int(forecast), done))
                yield value
                if spent >= share:
                    return


@contextmanager
def open_run(task: Task, runtime: Runtime, progress: Progress | None = None) -> Iterator[Run]:
    """Start a module's workers, and kill them afterwards."""
    saved = None if runtime.resume is None else SavedRun(Path(runtime.resume), task)
    spiel = any(origin and origin.name.startswith(OPENSPIEL) for origin in (task.module, task.game))
    preload = _OPENSPIEL_LIBRARY if spiel and task.settings.engine != "python" else ""
    data = task.module.data + (task.game.data if task.game else ())
    with Pool(
        jobs.encode(open_workplace, task, preload=preload, attachments=data), task.settings, runtime
    ) as pool:
        yield Run(task, pool, saved, progress or (lambda stage, done, total: None), Amendments())
