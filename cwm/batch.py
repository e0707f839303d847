"""Several modules at once: a report for each and, without a game, the groups that behave alike."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import SimpleQueue

from msgspec.structs import replace

from cwm.contract.errors import CwmError, Fault, SetupError
from cwm.contract.finding import UNCHECKED, Finding
from cwm.contract.settings import Runtime
from cwm.loader.origin import Spec
from cwm.reports.model import Parting, Report
from cwm.running.clock import INTERRUPTED, Clock
from cwm.running.request import Request
from cwm.running.run import Progress
from cwm.schedule.vet import Interrupted, blank_report, check_module
from cwm.storage.runs import part
from cwm.workers.local import core_count

#: Told of each module's first finding.
OnModuleFinding = Callable[[Spec, Finding], None]
#: The settings that say nothing about whether two modules behave alike.
_ONLY_FOR_PLAY = ("max_cost", "precision", "simulations", "strengths", "value")


class Batch:
    """Modules checked side by side, since much of a check can use only one core.

    `progress` and `on_finding` are called in the thread that calls `check`.
    """

    def __init__(
        self, request: Request, runtime: Runtime, progress: Progress, on_finding: OnModuleFinding
    ) -> None:
        self._request, self._runtime, self._progress, self._on_finding = (
            request,
            runtime,
            progress,
            on_finding,
        )
        #: The calls that the checks' threads leave for that one.
        self._calls: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._clocks: list[Clock] = []
        self._is_stopping = False
        self._unfinished: list[int] = []

    def check(self, modules: Sequence[Spec]) -> list[Report]:
        """The reports in the order of the modules. One that cannot be checked costs only its own."""
        for module in modules:  # a mistyped name should not wait its turn
            with suppress(Fault):
                self._request.task(module)
        at_once, runtime = self._shares(len(modules))
        self._unfinished, checks = list(range(len(modules))), list[Future[Report | None]]()
        try:
            with ThreadPoolExecutor(at_once) as threads:
                try:
                    for index, module in enumerate(modules):
                        own = part(runtime, os.fspath(module))
                        checks.append(threads.submit(self._check, index, module, own))
                        checks[-1].add_done_callback(partial(self._leave, self._finish, index, len(modules)))
                    self._progress("modules", 0, len(modules))
                    while self._unfinished:
                        self._calls.get()()
                finally:
                    self._stop()
        except KeyboardInterrupt:
            raise Interrupted(_reports_of(checks)) from None
        return _reports_of(checks)

    def _shares(self, modules: int) -> tuple[int, Runtime]:
        """How many are checked at once, and on what. Beyond the gate, the default budgets are made for two cores."""
        runtime, settings = self._runtime, self._request.settings
        if runtime.cluster:
            return 1, runtime
        jobs, each = (
            runtime.jobs or core_count(),
            1 if settings.checks == ("gate",) and not settings.value else 2,
        )
        at_once = max(min(modules, jobs // each), 1)
        return at_once, replace(runtime, jobs=jobs // at_once)

    def _check(self, index: int, module: Spec, runtime: Runtime) -> Report | None:
        """None if Ctrl-C came before anything was checked."""
        self._clocks.append(clock := Clock.of(self._request.settings))
        if self._is_stopping:
            return None
        progress = partial(self._leave, self._show, index)
        on_finding = partial(self._leave, self._on_finding, module)
        try:
            return check_module(module, self._request, runtime, progress, on_finding, clock)
        except Interrupted as interrupted:
            return interrupted.reports[0]
        except KeyboardInterrupt:
            return None
        except SetupError:
            raise
        except CwmError as error:
            return None if self._is_stopping else _unchecked(self._request, module, error)

    def _leave(self, function: Callable[..., None], *arguments: object) -> None:
        self._calls.put(partial(function, *arguments))

    def _show(self, index: int, stage: str, done: int, total: int) -> None:
        if index == self._unfinished[0]:
            self._progress(stage, done, total)

    def _finish(self, index: int, total: int, check: Future[Report | None]) -> None:
        check.result()  # which raises what ends the whole batch
        self._unfinished.remove(index)
        self._progress("modules", total - len(self._unfinished), total)

    def _stop(self) -> None:
        self._is_stopping = True
        for clock in self._clocks:
            clock.interrupt()


def _reports_of(checks: list[Future[Report | None]]) -> list[Report]:
    return [report for check in checks if check.done() and (report := check.result())]


def _unchecked(request: Request, module: Spec, error: CwmError) -> Report:
    task = request.task(module)
    report = blank_report(task.module, task.game, request.settings)
    report.ground = "It could not be checked."
    report.not_run = dict.fromkeys(report.not_run, str(error))
    report.findings = [Finding(function="import", kind=UNCHECKED, message=f"was not checked: {error}")]
    return report


class Vote:
    """Modules held against each other. Nothing here depends on the order in which they were given."""

    def __init__(self, request: Request, runtime: Runtime, progress: Progress) -> None:
        settings = replace(
            request.settings,
            checks=("gate", "hunt"),
            layout=request.settings.layout or "own",
            observations=request.settings.observations or "own",
            planner="uct" if request.settings.own_planner else request.settings.planner,
            **dict.fromkeys(_ONLY_FOR_PLAY),
        )
        self._request = Request(None, settings, path=request.path)
        self._runtime, self._progress = runtime, progress
        self._known: dict[tuple[str, str], list[Parting] | None] = {}
        self._modules: dict[str, Spec] = {}

    def take(self, modules: Sequence[Spec], reports: list[Report]) -> None:
        """Give each report that keeps the contract its group, the largest first, and its partings."""
        self._modules = {report.module.spec: module for module, report in zip(modules, reports, strict=True)}
        try:
            self._take(reports)
        except KeyboardInterrupt:
            for report in reports:
                report.group, report.partings, report.stopped_by = None, [], INTERRUPTED
            raise Interrupted(reports) from None

    def _take(self, reports: list[Report]) -> None:
        groups: list[list[Report]] = []
        for report in sorted((r for r in reports if r.verdict != "fail"), key=lambda r: r.module.spec):
            alike = next((group for group in groups if self._partings(report, group[0]) == []), None)
            if alike is None:
                groups.append(alike := [])
            alike.append(report)
        groups.sort(key=len, reverse=True)
        for index, group in enumerate(groups):
            largest = [other for other in groups if len(other) == len(groups[0]) and other is not group]
            for report in group:
                others = largest + groups[len(largest) : index] if report is group[0] else largest
                founders = {other[0].module.spec: other[0] for other in others}.values()
                report.group = index + 1
                report.partings = [each for other in founders for each in self._partings(report, other) or ()]

    def _partings(self, report: Report, other: Report) -> list[Parting] | None:
        """Where a module is wrong if the other is right. None if they cannot be compared."""
        names = report.module.spec, other.module.spec
        if names not in self._known:
            request = replace(self._request, game=self._modules[names[1]])
            runtime = part(self._runtime, " against ".join(names))
            try:
                held = check_module(self._modules[names[0]], request, runtime, self._progress)
            except CwmError as error:
                report.notes.append(f"It could not be compared with {names[1]}: {error}")
                self._known[names] = None
            else:
                report.stopped_by = report.stopped_by or held.stopped_by
                self._known[names] = [Parting(names[1], finding, held.terms) for finding in held.findings]
        return self._known[names]


def require_one_group(reports: list[Report]) -> None:
    """Fail each module that is not shown to agree with a single largest group."""
    sizes = [sum(report.group == group for report in reports) for group in (1, 2)]
    for report in reports:
        if report.verdict != "fail" and (report.group != 1 or sizes[0] == sizes[1]):
            lack = "do not all agree" if report.group else "were not compared"
            report.verdict = "fail"
            report.ground = f"It keeps the contract, but agreement is required, and the modules {lack}."
