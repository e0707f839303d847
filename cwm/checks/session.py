"""The parent's side of a check: it hands out units, and gathers what comes to light."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any, Protocol, TypeVar, cast

from msgspec import Raw

from cwm.checks.bench import do_unit, open_bench
from cwm.checks.examine import Witness
from cwm.checks.pair import Task
from cwm.contract.errors import CwmError
from cwm.contract.settings import Runtime
from cwm.workers import jobs
from cwm.workers.pool import Pool

Result = TypeVar("Result")

#: How many witnesses of one function and kind are kept, to tell their causes apart.
_KEPT = 24


class Progress(Protocol):
    """Told, as the work goes, how much of a stage is done."""

    def __call__(self, stage: str, done: int, total: int, /) -> None: ...


class Endless(CwmError):
    """A module by itself never ends a game. Each further game would take as long, and show no more."""


class Session:
    """One module's workers, and the evidence so far."""

    def __init__(self, task: Task, pool: Pool, progress: Progress | None = None) -> None:
        self.task, self.settings, self.pool = task, task.settings, pool
        self.progress: Progress = progress or (lambda stage, done, total: None)
        #: By function and kind, the shortest distinct witnesses.
        self.witnesses: defaultdict[tuple[str, str], list[Witness]] = defaultdict(list)
        self.notes: set[str] = set()
        #: The module's lines that ran, by stage.
        self.lines: defaultdict[str, set[int]] = defaultdict(set)
        #: Why the module is interpreted, if it is.
        self.interpreted: str | None = None

    def run(self, stage: str, unit: Callable[..., Result], *arguments: Any) -> Result:
        return next(self.map(stage, unit, [arguments]))

    def map(
        self, stage: str, unit: Callable[..., Result], units: Iterable[tuple[Any, ...]]
    ) -> Generator[Result, None, None]:
        """Call `unit(bench, *arguments)` in the workers. Only the results that are read count as evidence."""
        wrapped = ((Raw(jobs.encode(unit, *arguments)),) for arguments in units)
        with closing(self.pool.map(do_unit, wrapped)) as results:
            for done in results:
                for witness in done.witnesses:
                    self.add(stage, witness)
                self.notes.update(done.notes)
                self.lines[stage].update(done.lines)
                self.interpreted = self.interpreted or done.interpreted
                if (
                    self.task.game is None
                    and stage != "load"
                    and any(w.finding.kind == "endless" for w in done.witnesses)
                ):
                    raise Endless
                yield cast(Result, jobs.result(unit, done.value))

    def spans(
        self, stage: str, unit: Callable[..., Result], total: int, size: int, *arguments: Any
    ) -> Generator[Result, None, None]:
        """Call `unit(bench, start, stop, *arguments)` over `range(total)`, a span at a time, with progress."""
        starts = range(0, total, size)
        self.progress(stage, 0, total)
        units = ((start, min(start + size, total), *arguments) for start in starts)
        with closing(self.map(stage, unit, units)) as results:
            for start, result in zip(starts, results, strict=True):
                self.progress(stage, min(start + size, total), total)
                yield result

    def add(self, stage: str, witness: Witness) -> None:
        group = self.witnesses[witness.sort]
        kept = next((other for other in group if other.path == witness.path), witness)
        if stage not in kept.finding.checks:
            kept.finding.checks.append(stage)
        if kept is witness:
            group.append(witness)
            group.sort(key=lambda other: (len(other.path.steps), other.path))
        if len(group) > _KEPT:
            # Drop the longest that says nothing new.
            messages = [other.finding.message for other in group]
            repeats = [index for index, message in enumerate(messages) if message in messages[:index]]
            dropped = group.pop(repeats[-1] if repeats else -1)
            group[0].finding.checks += [c for c in dropped.finding.checks if c not in group[0].finding.checks]


@contextmanager
def open_session(task: Task, runtime: Runtime, progress: Progress | None = None) -> Iterator[Session]:
    """Start a module's workers, and kill them afterwards."""
    with Pool(jobs.encode(open_bench, task), task.settings, runtime) as pool:
        yield Session(task, pool, progress)
