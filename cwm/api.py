"""`cwm.check`."""

import os
from typing import Any

from cwm.checks.pair import Task, broken_reference
from cwm.checks.session import Progress
from cwm.contract.errors import Fault
from cwm.contract.settings import Runtime, Settings, settings_from
from cwm.loading.source import Origin, locate
from cwm.reports.model import Finding, Report
from cwm.vetting import blank_report, vet

Spec = str | os.PathLike[str]


def check(
    module: Spec,
    game: Spec | None = None,
    *,
    actions: Spec | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    resume: Spec | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Report:
    """Vet a rule module against a game, or by itself. It runs confined, in child processes.

    The keywords are the flags of `cwm check`, as in `gate_games=500` or `checks=["gate", "hunt"]`.
    Raises CwmError where the check cannot be made; a module that does not load gets a report that says `fail`.
    """
    chosen = settings_from(settings)
    runtime = Runtime(jobs, cluster, None if resume is None else os.fspath(resume))
    try:
        task = task_for(module, game, chosen, actions)
    except Fault as fault:
        report = blank_report(Origin(os.fspath(module)), _reference(game, chosen), chosen)
        report.findings = [Finding(function=fault.function, kind=fault.kind, message=fault.message)]
        return report
    return vet(task, runtime, progress)


def task_for(module: Spec, game: Spec | None, settings: Settings, actions: Spec | None = None) -> Task:
    """Read the files. Raises Fault if the module's cannot hold a module."""
    reference, translation = _reference(game, settings), _reference(actions, settings)
    return Task(locate(module, settings.max_source_bytes), reference, settings, translation)


def _reference(spec: Spec | None, settings: Settings) -> Origin | None:
    try:
        return None if spec is None else locate(spec, settings.max_source_bytes)
    except Fault as fault:
        raise broken_reference(os.fspath(spec or ""), f"it {fault.message}") from None
