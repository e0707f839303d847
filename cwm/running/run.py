"""The parent's side of a run: it hands out jobs, and gathers their evidence."""

import threading
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from copy import copy
from math import inf
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from cwm.contract.errors import CwmError
from cwm.contract.finding import Witness
from cwm.contract.settings import Runtime
from cwm.contract.terms import Terms
from cwm.dialects.common.recognise import named_dialect
from cwm.pairing.task import Task
from cwm.reports.model import Report
from cwm.running.clock import Clock, OutOfTime
from cwm.running.evidence import Evidence, Result, Work
from cwm.running.prices import Prices
from cwm.running.survey import Survey
from cwm.running.workplace import Setup, do_job, open_workplace, time_a_move
from cwm.storage.runs import RunFolder, cwm_version
from cwm.storage.units import job_name, series_name, span_name
from cwm.workers import jobs
from cwm.workers.pool import Pool, Unit

Value = TypeVar("Value")
Job = Callable[..., Result[Value]]
#: Told, as the work goes, a stage, how much of it is done, and its total.
Progress = Callable[[str, int, int], None]


class Stopped(CwmError):
    """A fault of the module leaves nothing to check: it cannot be paired, or by itself it never ends a game."""

    def __init__(self, witness: Witness) -> None:
        super().__init__(f"{witness.finding.function} {witness.finding.message}")
        self.witness = witness


class Run:
    """One module's workers, and the evidence so far."""

    #: What the pair is like. It is known once the terms are settled.
    survey: Survey

    def __init__(self, task: Task, pool: Pool, folder: RunFolder | None, progress: Progress | None) -> None:
        self.task, self.settings, self.pool, self.folder = task, task.settings, pool, folder
        self.setup, self.evidence = Setup(move_seconds=task.settings.move_seconds), Evidence()
        #: Without one, the work cannot be stopped part of the way.
        self.clock: Clock | None = None
        #: The file of recorded games, and the terms between them and the module.
        self.records: Path | None = None
        self.recorded_terms: Terms | None = None
        #: By stage, the work done in seconds of one core, and the games that its latest spans came to.
        self.spent: defaultdict[str, float] = defaultdict(float)
        self.reached: dict[str, int] = {}
        self._tell, self._told = progress, ("load", 0, 1)

    @property
    def terms(self) -> Terms:
        assert self.setup.terms
        return self.setup.terms

    @property
    def prices(self) -> Prices:
        return Prices(self.settings, self.survey)

    @property
    def on_records(self) -> "Run":
        """This run, with the recorded games as its reference."""
        return self.set_up(recorded=True, terms=self.recorded_terms)

    def set_up(self, **changes: Any) -> "Run":
        """This run, with its jobs set up otherwise. They add to the same evidence."""
        run = copy(self)
        run.setup = replace(self.setup, **changes)
        return run

    def progress(self, stage: str, done: int, total: int) -> None:
        self._told = stage, done, total
        if self._tell and not (self.clock and self.clock.stopped_by):
            self._tell(stage, done, total)

    @contextmanager
    def showing(self, stage: str) -> Iterator[None]:
        """Show a stage that has no parts as begun, and then as done."""
        self.progress(stage, 0, 1)
        yield
        self.progress(stage, 1, 1)

    @contextmanager
    def until_stopped(self) -> Iterator[None]:
        """Leave a block quietly if the clock or Ctrl-C stops the check, so that what it has done can be reported."""
        try:
            yield
        except OutOfTime:
            pass
        except KeyboardInterrupt:
            if self.clock is None:
                raise
            self.clock.interrupt()

    def load(self) -> None:
        """Have every worker load the two sides, and time them if they are very slow."""
        job = jobs.encode(time_a_move)
        units = [Unit(job, job_name(cwm_version(), job))] * self.pool.size
        timed, *_ = (jobs.result(time_a_move, reply) for reply in self.pool.map(units, self._meanwhile))
        self.setup = replace(self.setup, move_seconds=self.setup.move_seconds or timed)

    def do(self, stage: str, job: Job[Value], *arguments: Any) -> Value:
        return self.start(stage, job, *arguments)()

    def do_unpaired(self, job: Callable[..., Value], *arguments: Any) -> Value:
        """`job(workplace, *arguments)`, for when the two sides cannot be paired."""
        message = jobs.encode(job, *arguments)
        [reply] = self.pool.map([Unit(message, job_name(cwm_version(), message))], self._meanwhile)
        value: Value = jobs.result(job, reply)
        return value

    def metered(self, stage: str, job: Job[Value], *arguments: Any) -> tuple[Value, Work]:
        """The same, with the work that it took."""
        [result] = self._results(stage, job, [self._unit(job, arguments)])
        return result.value, result.work

    def do_on_all(self, stage: str, job: Job[Value], *arguments: Any) -> Value:
        """The same job on every worker, so that they all get ready at once."""
        first, *_ = self.map(stage, job, [arguments] * self.pool.size)
        return first

    def start(self, stage: str, job: Job[Value], *arguments: Any) -> Callable[[], Value]:
        """Begin `job(pair, *arguments)` in a worker, and give the function that waits for its value."""
        started = self.pool.start(self._unit(job, arguments), threading.Event())
        return lambda: self._read(stage, job, self.pool.collect(started, self._meanwhile)).value

    def map(
        self, stage: str, job: Job[Value], calls: Iterable[tuple[Any, ...]]
    ) -> Generator[Value, None, None]:
        """The same for many calls. Only the results that are read count as evidence."""
        with closing(
            self._results(stage, job, (self._unit(job, arguments) for arguments in calls))
        ) as results:
            yield from (result.value for result in results)

    def may_be_proved(self, report: Report) -> bool:
        """Whether every state was compared with the game's, and nothing is wrong so far."""
        is_exhausted = self.task.game is not None and report.hunt is not None and report.hunt.exhaustive
        return is_exhausted and not (report.findings or self.evidence.witnesses)

    def spans(
        self,
        stage: str,
        job: Job[Value],
        total: int,
        size: int,
        *arguments: Any,
        unsaid: tuple[Any, ...] = (),
        seconds: float = inf,
        simulations: int = 0,
        goal: Callable[[], int] | None = None,
    ) -> Generator[Value, None, None]:
        """Call `job(pair, start, stop, *arguments, *unsaid)` over `range(total)`, until so much work is spent.

        Saved games serve whatever `unsaid` was for them. `simulations` is that of the job's planner, if it has one.
        `goal` forecasts where the reader will stop.
        """
        series = series_name(job.__name__, *arguments, *filter(None, [self.setup.interpret]))
        saved, spent = self.folder.units.spans(series) if self.folder else {}, 0.0
        self.progress(stage, 0, min(size, total) if goal or seconds < inf else total)
        units = (
            self._unit(job, (*span, *arguments, *unsaid), span_name(series, *span))
            for span in _spans(total, size, saved)
        )
        with closing(self._results(stage, job, units)) as results:
            for (_, done), result in zip(_spans(total, size, saved), results, strict=True):
                spent += (work := self._priced(result.work, stage, simulations))
                self.spent[stage] += work
                forecast = min(total, goal() if goal else total, done * seconds / spent if spent else total)
                self.progress(stage, done, max(int(forecast), done))
                self.reached[stage] = done
                yield result.value
                if spent >= seconds:
                    return

    def _priced(self, work: Work, stage: str, simulations: int) -> float:
        return self.prices.of(work, stage, simulations) if work.rollouts else 0

    def _unit(self, job: Job[Value], arguments: tuple[Any, ...], name: str | None = None) -> Unit:
        wrapped = jobs.encode(do_job, self.setup, Raw(jobs.encode(job, *arguments)))
        return Unit(wrapped, name or job_name(cwm_version(), wrapped))

    def _results(
        self, stage: str, job: Job[Value], units: Iterable[Unit]
    ) -> Generator[Result[Value], None, None]:
        with closing(self.pool.map(units, self._meanwhile)) as replies:
            for reply in replies:
                yield self._read(stage, job, reply)
                if self.clock:
                    self.clock.check()

    def _read(self, stage: str, job: Job[Value], reply: Raw) -> Result[Value]:
        if "finding" in msgspec.json.decode(reply, type=dict[str, Raw]):
            witness = msgspec.json.decode(reply, type=Witness)
            self.evidence.add(stage, Result(None, [witness]))
            raise Stopped(witness)
        result: Result[Value] = jobs.result(job, reply)
        self.evidence.add(stage, result)
        for witness in result.witnesses if self.task.game is None else ():
            if witness.finding.kind == "endless":  # each further game would take as long, and show no more
                raise Stopped(witness)
        return result

    def _meanwhile(self) -> None:
        if self.clock:
            self.clock.check()
        self.progress(*self._told)


def _spans(total: int, size: int, saved: dict[int, int]) -> Iterator[tuple[int, int]]:
    """Where each job starts and stops. Those that are saved stay as they are."""
    start = 0
    while start < total:
        ahead = (first for first in range(start + 1, start + size) if first in saved) if saved else iter(())
        stop = saved[start] if saved.get(start, inf) <= total else min(next(ahead, start + size), total)
        yield start, stop
        start = stop


@contextmanager
def open_run(task: Task, runtime: Runtime, progress: Progress | None = None) -> Iterator[Run]:
    """Start a module's workers, and kill them afterwards."""
    lasting = replace(task, records=(), settings=replace(task.settings, time_limit=None))
    folder = None if runtime.resume is None else RunFolder(Path(runtime.resume), lasting)
    named = (
        named_dialect(origin.name) for origin in (task.module, task.game) if origin and origin.text is None
    )
    preloads = [dialect.preload for dialect in named if dialect and task.settings.engine != "python"]
    data = task.module.data + (task.game.data if task.game else ())
    setup = jobs.encode(open_workplace, task, preload=max(preloads, default=""), attachments=data)
    with Pool(setup, task.settings, runtime, folder) as pool:
        yield Run(task, pool, folder, progress)
