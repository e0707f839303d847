"""Several modules at once: a report for each and, without a game, the groups that behave alike."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from cwm.api import Spec, check, task_for
from cwm.contract.errors import CwmError, Fault, SetupError
from cwm.contract.settings import Runtime, Settings, settings_from
from cwm.reports.finding import UNCHECKED, Finding
from cwm.reports.model import Parting, Report
from cwm.running.run import Progress
from cwm.vet import blank_report
from cwm.workers.saved import part


def check_each(
    modules: Sequence[str], game: Spec | None, progress: Progress, resume: Spec | None = None, **keywords: Any
) -> Iterator[Report]:
    """The reports in the order of the modules. One that cannot be checked costs only its own."""
    settings = settings_from({name: keywords.get(name) for name in Settings.__struct_fields__})
    for module in modules:  # a mistyped name should not wait its turn
        with suppress(Fault):
            task_for(module, game, settings)
    founders: list[Report] = []
    for index, module in enumerate(modules):
        progress("modules", index, len(modules))
        folder = _part(resume, module)
        try:
            report = check(module, game, progress=progress, resume=folder, **keywords)
        except SetupError:
            raise
        except CwmError as error:
            task = task_for(module, game, settings)
            report = blank_report(task.module, task.game, settings)
            report.ground = "It could not be checked."
            report.not_run = dict.fromkeys(report.not_run, str(error))
            report.findings = [
                Finding(function="import", kind=UNCHECKED, message=f"was not checked: {error}")
            ]
        if game is None and report.verdict != "fail":
            _join_group(report, founders, resume, keywords | {"progress": progress})
        yield report


def _part(resume: Spec | None, name: str) -> str | None:
    return None if resume is None else part(Runtime(resume=str(resume)), name).resume


def _join_group(
    report: Report, founders: list[Report], resume: Spec | None, keywords: dict[str, Any]
) -> None:
    """Put a module with the first founder that it never disagrees with, or let it found a group."""
    keywords = keywords | {"checks": ("gate", "hunt"), "trajectories": None, "on_finding": None}
    keywords |= dict.fromkeys(("max_cost", "precision", "simulations", "strengths"))
    keywords["layout"] = keywords.get("layout") or "own"
    partings = []
    for founder in founders:
        folder = _part(resume, f"{report.module.name} against {founder.module.name}")
        try:
            findings = check(report.module.name, founder.module.name, resume=folder, **keywords).findings
        except CwmError as error:
            report.notes.append(f"It could not be compared with {founder.module.name}: {error}")
            continue
        if not findings:
            report.group = founder.group
            return
        partings.append(Parting(founder.module.name, min(findings, key=lambda finding: len(finding.actions))))
    founders.append(report)
    report.group, report.partings = len(founders), partings
