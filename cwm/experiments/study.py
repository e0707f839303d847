"""A module and its game in workers, ready to be measured. A fault that stops the work is an error here."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from cwm import api
from cwm.checks.budget import Budget, plan
from cwm.checks.pair import GAME, Task, broken_reference
from cwm.checks.session import Progress, Session, open_session
from cwm.checks.survey import Survey, survey
from cwm.contract.errors import CwmError, Fault
from cwm.contract.settings import Runtime, Settings
from cwm.reports.model import Finding
from cwm.reports.text import count, headline
from cwm.workers.worker import Died

_REMEDY = "Mend that first: cwm check shows more"


class Study(NamedTuple):
    session: Session
    survey: Survey
    budget: Budget


def task_for(
    module: api.Spec, game: api.Spec | None, settings: Settings, actions: api.Spec | None = None
) -> Task:
    try:
        return api.task_for(module, game, settings, actions)
    except Fault as fault:
        finding = Finding(function=fault.function, kind=fault.kind, message=fault.message)
        raise _unusable(str(module), finding) from None


@contextmanager
def open_workers(task: Task, runtime: Runtime, progress: Progress | None = None) -> Iterator[Session]:
    """A session in which a lost worker is an error that says whose doing it was."""
    try:
        with open_session(task, runtime, progress) as session:
            yield session
    except Died as died:
        when = f", after {count(len(died.path.steps), 'move')}" if died.path.steps else ""
        if died.caller == GAME and task.game:
            raise broken_reference(task.game.name, f"{died}{when}") from None
        raise CwmError(f"{task.module.name} cannot be measured: {died}{when}. {_REMEDY}") from None


@contextmanager
def open_study(task: Task, runtime: Runtime, progress: Progress | None = None) -> Iterator[Study]:
    with open_workers(task, runtime, progress) as session:
        session.progress("load", 0, 1)
        surveyed, *_ = session.map("load", survey, [()] * session.pool.size)  # every worker compiles now
        session.progress("load", 1, 1)
        if surveyed is None:
            raise _unusable(task.module.name, next(iter(session.witnesses.values()))[0].finding)
        if task.settings.engine == "native" and surveyed.module.engine != "native":
            raise CwmError(f"{task.module.name} cannot be compiled: {session.interpreted}")
        yield Study(session, surveyed, plan(task.settings, surveyed))


def _unusable(name: str, finding: Finding) -> CwmError:
    where = f" (line {finding.lines[0]})" if finding.lines else ""
    return CwmError(f"{name} cannot be measured: {headline(finding)}{where}. {_REMEDY}")
