"""Several modules at once: a report for each and, without a game, the groups that behave alike."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from cwm.contract.errors import CwmError, Fault, SetupError
from cwm.contract.finding import UNCHECKED, Finding
from cwm.contract.settings import Runtime
from cwm.loader.origin import Spec
from cwm.reports.model import Parting, Report
from cwm.running.request import Request
from cwm.running.run import Progress
from cwm.schedule.vet import blank_report, check_module
from cwm.storage.runs import part

#: The settings that say nothing about whether two modules behave alike.
_ONLY_FOR_PLAY = ("max_cost", "precision", "simulations", "strengths", "value")


def check_each(
    modules: Sequence[Spec],
    request: Request,
    runtime: Runtime,
    progress: Progress,
    on_finding: Callable[[Finding], None] | None = None,
) -> Iterator[Report]:
    """The reports in the order of the modules. One that cannot be checked costs only its own."""
    for module in modules:  # a mistyped name should not wait its turn
        with suppress(Fault):
            request.task(module)
    for index, module in enumerate(modules):
        progress("modules", index, len(modules))
        try:
            yield check_module(module, request, part(runtime, os.fspath(module)), progress, on_finding)
        except SetupError:
            raise
        except CwmError as error:
            task = request.task(module)
            report = blank_report(task.module, task.game, request.settings)
            report.ground = "It could not be checked."
            report.not_run = dict.fromkeys(report.not_run, str(error))
            message = f"was not checked: {error}"
            report.findings = [Finding(function="import", kind=UNCHECKED, message=message)]
            yield report


class Vote:
    """Modules held against each other. Nothing here depends on the order in which they were given."""

    def __init__(self, request: Request, runtime: Runtime, progress: Progress) -> None:
        settings = replace(
            request.settings,
            checks=("gate", "hunt"),
            layout=request.settings.layout or "own",
            planner="uct" if request.settings.own_planner else request.settings.planner,
            **dict.fromkeys(_ONLY_FOR_PLAY),
        )
        self._request = Request(None, settings, path=request.path)
        self._runtime, self._progress = runtime, progress
        self._known: dict[tuple[str, str], list[Parting] | None] = {}

    def take(self, reports: list[Report]) -> None:
        """Give each report that keeps the contract its group, the largest first, and its partings."""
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
            request = replace(self._request, game=names[1])
            runtime = part(self._runtime, " against ".join(names))
            try:
                held = check_module(names[0], request, runtime, self._progress)
            except CwmError as error:
                report.notes.append(f"It could not be compared with {names[1]}: {error}")
                self._known[names] = None
            else:
                self._known[names] = [Parting(names[1], finding, held.terms) for finding in held.findings]
        return self._known[names]


def require_one_group(reports: list[Report]) -> None:
    """Fail each module that is not shown to agree with a single largest group."""
    sizes = [sum(report.group == group for report in reports) for group in (1, 2)]
    for report in reports:
        if report.group and (report.group > 1 or sizes[0] == sizes[1]):
            report.verdict = "fail"
            report.ground = (
                "It keeps the contract, but agreement is required, and the modules do not all agree."
            )
