"""One module's check from start to end: settle the terms, go through the stages, and build the report."""

import os
import platform
from collections import defaultdict
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from msgspec.structs import replace

from cwm.checks.knowledge import blame_the_deals
from cwm.checks.odds import UNPAIRED
from cwm.checks.value import require_value_function
from cwm.contract.errors import CwmError, Fault, NativeDiffers
from cwm.contract.finding import Finding
from cwm.contract.settings import Runtime, Settings
from cwm.contract.values import plain
from cwm.loader.imports import with_files
from cwm.loader.origin import Origin, Spec
from cwm.pairing.task import Task
from cwm.reports.model import Engines, Report, Subject
from cwm.reports.text import plays
from cwm.reports.verdict import not_checked, verdict
from cwm.running.clock import INTERRUPTED, Clock
from cwm.running.evidence import Evidence, Result
from cwm.running.own_planner import PLANNER, broken_planner
from cwm.running.request import Request
from cwm.running.run import Progress, Run, Stopped, open_run
from cwm.schedule import lost_workers
from cwm.schedule.explaining import Explaining, add_remarks, with_start_lines
from cwm.schedule.settling import settle, stated_terms
from cwm.schedule.stages import STAGES, Stage, allowance_for
from cwm.workers.worker import Died

OnFinding = Callable[[Finding], None]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with a report for each module of which anything was checked by then."""

    def __init__(self, reports: list[Report]) -> None:
        super().__init__()
        self.reports = reports


def check_module(
    module: Spec,
    request: Request,
    runtime: Runtime,
    progress: Progress | None = None,
    on_finding: OnFinding | None = None,
    clock: Clock | None = None,
) -> Report:
    """Read the files, and vet the module. A file that can hold no module gets a report too."""
    try:
        task = request.task(module)
    except Fault as fault:
        report = blank_report(Origin(os.fspath(module)), request.trusted(request.game), request.settings)
        report.findings = [Finding.of(fault)]
        return report
    return vet(task, runtime, progress, request.trajectories, on_finding, clock)


def vet(
    task: Task,
    runtime: Runtime,
    progress: Progress | None = None,
    records: Path | None = None,
    on_finding: OnFinding | None = None,
    clock: Clock | None = None,
) -> Report:
    with open_run(task, runtime, progress) as run:
        run.records = records
        run.clock = clock = clock or Clock.of(task.settings)
        vetting = _Vetting(run, clock)
        if on_finding:
            run.evidence.on_first = lambda finding: on_finding(vetting.in_own_words(finding))
        if distrust := vetting.complete():
            vetting = _Vetting(_interpreted(run, distrust), clock)
            vetting.complete()
        report = vetting.report()
    if clock.stopped_by == INTERRUPTED:
        raise Interrupted([report])
    return report


def _interpreted(run: Run, why: str) -> Run:
    """A new run without native code. Of what the old one measured only the witnesses stand, which CPython confirmed."""
    run.pool.restart()
    again = run.set_up(interpret=why, terms=None)
    again.evidence, again.spent, again.reached = Evidence(), defaultdict(float), {}
    again.evidence.add("hunt", Result(None, run.evidence.firsts))
    again.evidence.on_first = run.evidence.on_first
    return again


def blank_report(module: Origin, game: Origin | None, settings: Settings) -> Report:
    """The report of a module that fails before any check has run."""
    libraries = {name: version(name) for name in ("cwm", "numba", "llvmlite", "numpy")}
    return Report(
        verdict="fail",
        ground="The module does not load.",
        module=Subject.of(module),
        game=Subject.of(game) if game else None,
        engine=Engines(module=None, game=None),
        not_run=dict.fromkeys(settings.checks, "the module does not load"),
        settings=settings,
        versions={"python": platform.python_version(), **libraries},
    )


class _Vetting:
    """Goes through the stages, each of which fills in its part of the report."""

    def __init__(self, run: Run, clock: Clock) -> None:
        self._run, self._clock, self._explaining = run, clock, Explaining(run)
        self._report = replace(blank_report(run.task.module, run.task.game, run.settings), not_run={})
        self._waiting = [stage for stage in STAGES if stage.is_wanted(run.settings)]
        self._is_settled = False
        #: Why the stages that are still waiting were not run.
        self._cut_short = ""

    def complete(self) -> str | None:
        """Make the checks, as far as the module and the clock allow. Gives why native code must go, if it must."""
        run, has_stalled = self._run, False
        while True:
            try:
                self._go_on()
                return None
            except Stopped as stopped:
                self._stop(stopped)
                return None
            except NativeDiffers as error:
                if run.setup.interpret:
                    raise
                return str(error)
            except Died as died:
                if died.caller == PLANNER:
                    raise broken_planner(run.settings.planner, died) from None
                if not died.caller and not (run.evidence.interpreted or run.setup.interpret):
                    return f"compiling it, or its compiled code, {died.message}"
                with self._clock.paused():
                    if (again := lost_workers.dies_again(run, died)) or has_stalled:
                        self._blame(again or died)
                        return None
                has_stalled = True  # the machine may have stalled, so go on from this stage, once

    def _go_on(self) -> None:
        run, report = self._run, self._report
        with run.until_stopped():
            if not self._is_settled:
                self._settle()
            while self._waiting and self._perform(self._waiting[0]):
                del self._waiting[0]
        if self._clock.stopped_by:
            self._cut_short = f"the check was stopped by {self._clock.stopped_by}"
            run.pool.restart()
            self._clock.use_reserve(0.5)
        if not self._is_settled:
            report.findings += self._unexplained()
            return
        if not (run.terms.deals_agree or run.evidence.witnesses):
            run.do("hunt", blame_the_deals)
        with self._clock.paused(
            not self._clock.stopped_by and any(stage.is_counted(run.settings) for stage in STAGES)
        ):
            report.findings += self._explaining.findings()
            add_remarks(run, report)

    def _settle(self) -> None:
        run, report = self._run, self._report
        with self._clock.paused():  # the first run on a machine compiles cwm's own code
            run.load()
        settle(run)
        self._is_settled = True
        require_value_function(run)
        survey = run.survey
        report.engine = Engines(
            module=survey.module.engine, game=survey.game.engine if run.task.game else None
        )
        report.repeat_with(move_seconds=run.setup.move_seconds)
        if not run.settings.own_planner:
            report.repeat_with(simulations=run.prices.simulations)
        slow = [name for name in ("module", "game") if getattr(survey, name).is_slow]
        if slow and not all(stage.is_counted(run.settings) for stage in self._waiting if stage.check):
            run.evidence.notes.add(f"The {slow[0]} runs interpreted, so the default budgets are smaller.")

    def _perform(self, stage: Stage) -> bool:
        """Gives whether the stage ran to its end."""
        run = self._run
        if stage.check and not run.terms.draws_pair:
            self._report.not_run[stage.check] = UNPAIRED
            return True
        if stage.name == "play":
            self._explaining.begin()
        with self._clock.paused(bool(stage.is_counted(run.settings))):
            self._clock.check()
            reason = stage.perform(run, self._report, allowance_for(run, stage))
        if reason and not self._clock.stopped_by:
            self._report.not_run[stage.name] = reason
        return not self._clock.stopped_by

    def _stop(self, stopped: Stopped) -> None:
        kind = stopped.witness.finding.kind
        if kind == "endless" or self._is_settled:
            self._report.findings += self._unexplained()
            self._cut_short = (
                "the module never ends a game" if kind == "endless" else "the module breaks the contract"
            )
        else:
            self._report.findings.append(with_start_lines(self._run, stopped.witness.finding))
            loads = kind not in ("load", "missing")
            self._cut_short = (
                "the module's games do not start rightly" if loads else "the module does not load"
            )

    def _blame(self, died: Died) -> None:
        stage = (self._waiting[0].check or "load") if self._waiting and self._is_settled else "load"
        self._report.findings = [lost_workers.finding_for(self._run, died, stage), *self._unexplained()]
        self._cut_short = f"the module {died.message}"

    def _unexplained(self) -> list[Finding]:
        firsts = self._run.evidence.firsts
        named = [first.finding for first in firsts if first.finding.actions]
        return named + [
            lost_workers.unexplained(self._run, first) for first in firsts if not first.finding.actions
        ]

    def report(self) -> Report:
        run, task, report, evidence = self._run, self._run.task, self._report, self._run.evidence
        checks = [*task.settings.checks, *["value"] * bool(task.settings.value)]
        report.not_run = {
            check: report.not_run.get(check, self._cut_short)
            for check in checks
            if not getattr(report, check)
        }
        if not (report.findings or report.odds) and len(report.not_run) == len(set(checks)):
            self._refuse()
        report.findings = list(map(self.in_own_words, report.findings))
        report.actions = Subject.of(task.actions) if task.actions else None
        report.planner = Subject.of(task.planner) if task.planner else None
        report.trajectories = Subject(plain(str(run.records)), task.trajectories) if run.records else None
        report.notes, report.unconfined = sorted(evidence.notes), sorted(run.pool.unconfined)
        if report.engine.module and evidence.interpreted:
            report.engine.module, report.engine.reason = (
                "python",
                with_files(evidence.interpreted, task.module.files),
            )
        if terms := stated_terms(run, is_settled=self._is_settled):
            report.state_terms(terms)
        if self._clock.stopped_by:
            self._record_the_stop()
        doubts = {name: with_files(why, task.module.files) for name, why in evidence.doubts.items()}
        report.not_checked = not_checked(report, doubts)
        report.verdict, report.ground = verdict(report)
        for play in plays(report) if report.verdict == "proved" else ():
            play.inconclusive = None  # a proof leaves nothing for more games to settle
        return report

    def in_own_words(self, finding: Finding) -> Finding:
        return finding.in_words_of(self._run.survey.methods) if hasattr(self._run, "survey") else finding

    def _refuse(self) -> None:
        """A check in which nothing was done has no verdict."""
        if self._clock.stopped_by == INTERRUPTED:
            raise KeyboardInterrupt
        if self._clock.stopped_by:
            raise CwmError(
                f"no check was finished within {self._clock.stopped_by}. A higher --time-limit allows more"
            )
        raise CwmError("; ".join(f"{check} cannot run: {why}" for check, why in self._report.not_run.items()))

    def _record_the_stop(self) -> None:
        report, settings = self._report, self._run.settings
        report.stopped_by = self._clock.stopped_by
        for stage in self._waiting:
            if stage.premise:
                self._run.evidence.doubts.setdefault(
                    stage.premise, f"The {stage.name} check was stopped, or not reached."
                )
        reached = tuple(check for check in settings.checks if getattr(report, check))
        if reached and (
            "play" in reached or not (settings.max_cost or settings.precision or settings.strengths)
        ):
            report.repeat_with(checks=reached)
        report.repeat_with(time_limit=None)
