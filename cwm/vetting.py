"""One module's check from start to end: which parts run, and the verdict that they add up to."""

import platform
from contextlib import suppress
from hashlib import file_digest, sha256
from importlib.metadata import version
from pathlib import Path

from msgspec.structs import replace

from cwm.checks.budget import Budget, plan
from cwm.checks.gate import run_gate
from cwm.checks.knowledge import run_knowledge
from cwm.checks.pair import Task
from cwm.checks.play import CutShort, run_play
from cwm.checks.search import run_search
from cwm.checks.session import Endless, Progress, Session, open_session
from cwm.checks.survey import Survey, survey
from cwm.contract.errors import CwmError
from cwm.contract.settings import Runtime, Settings
from cwm.diagnosis import deaths
from cwm.diagnosis.aftermath import look_past_the_end
from cwm.diagnosis.explain import describe, explain, reachable_lines
from cwm.hunt.campaign import run_hunt
from cwm.loading.source import Origin
from cwm.reports.model import Engines, Lines, Report, Subject
from cwm.reports.verdict import verdict
from cwm.trajectories.gate import run_recorded_gate
from cwm.workers.worker import Died

_MOST_SORTS = 6
_ENDLESS = "the module never ends a game"


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with what was known by then. Its report has no verdict worth the name."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report


def vet(
    task: Task, runtime: Runtime, progress: Progress | None = None, trajectories: Path | None = None
) -> Report:
    if trajectories:
        with trajectories.open("rb") as file:
            task = replace(task, trajectories=file_digest(file, "sha256").hexdigest())
    with open_session(task, runtime, progress) as session:
        vetting = Vetting(session, trajectories)
        try:
            return vetting.run()
        except KeyboardInterrupt as interrupt:
            if isinstance(interrupt, CutShort):
                vetting.report.play = interrupt.play
            raise Interrupted(vetting.so_far()) from None


def blank_report(module: Origin, game: Origin | None, settings: Settings) -> Report:
    """The report of a module that fails before any check has run."""
    libraries = {name: version(name) for name in ("cwm", "numba", "llvmlite", "numpy")}
    return Report(
        verdict="fail",
        ground="The module does not load.",
        module=_subject(module),
        game=_subject(game) if game else None,
        engine=Engines(module=None, game=None),
        not_run=dict.fromkeys(settings.checks, "the module does not load"),
        settings=settings,
        versions={"python": platform.python_version(), **libraries},
    )


def _subject(origin: Origin) -> Subject:
    return Subject(origin.name, origin.text and sha256(origin.text.encode()).hexdigest(), origin.text)


class Vetting:
    """Fills in a report, stage by stage."""

    def __init__(self, session: Session, trajectories: Path | None) -> None:
        self.session, self.settings, self.trajectories = session, session.settings, trajectories
        self.report = blank_report(session.task.module, session.task.game, session.settings)
        self.report.actions = _subject(session.task.actions) if session.task.actions else None
        if trajectories:
            self.report.trajectories = Subject(str(trajectories), session.task.trajectories)
        self._stage, self._doubted, self._provable = "load", False, False

    def run(self) -> Report:
        session, report = self.session, self.report
        while True:
            try:
                self._run_stages()
                break
            except Died as died:
                again = deaths.confirm(session, died)
                if again is None and not self._doubted:
                    self._doubted = True  # the machine may have stalled: go on from this stage, once
                    continue
                report.findings.insert(0, deaths.finding_for(session, again or died, self._stage))
                self._give_up(f"the module {died.message}")
                self._report_unexplained()
                break
        report.notes = sorted(session.notes)
        report.unconfined = sorted(session.pool.unconfined)
        if report.engine.module and session.interpreted:
            report.engine.module, report.engine.reason = "python", session.interpreted
        report.verdict, report.ground = verdict(report, provable=self._provable)
        return report

    def so_far(self) -> Report:
        report = self.report
        self._give_up("interrupted")
        report.findings += [first.finding for first, *_ in self.session.witnesses.values()]
        report.ground = "The check was interrupted, so there is no verdict. This much is known."
        return report

    def _run_stages(self) -> None:
        session, report = self.session, self.report
        session.progress("load", 0, 1)
        surveyed, *_ = session.map("load", survey, [()] * session.pool.size)  # every worker compiles now
        session.progress("load", 1, 1)
        if surveyed is None:
            report.findings = [witnesses[0].finding for witnesses in session.witnesses.values()]
            if (kind := report.findings[0].kind) not in ("load", "missing"):
                self._give_up(_ENDLESS if kind == "endless" else "the module's games do not start rightly")
            return
        budget = self._prepare(surveyed)
        try:
            for check in ("gate", "search", "play", "hunt"):
                if check in self.settings.checks and not getattr(report, check):
                    self._run_check(check, budget, surveyed)
            if surveyed.hidden and not surveyed.same_layout and {"gate", "hunt"} & set(self.settings.checks):
                self._provable = run_knowledge(session, budget, surveyed)
        except Endless:
            self._give_up(_ENDLESS)
        if len(report.not_run) == len(set(self.settings.checks)) and not session.witnesses:
            raise CwmError("; ".join(f"{check} cannot run: {why}" for check, why in report.not_run.items()))
        self._diagnose(budget, surveyed)

    def _run_check(self, check: str, budget: Budget, surveyed: Survey) -> None:
        session, report, self._stage = self.session, self.report, check
        if reason := self._obstacle(check, surveyed):
            report.not_run[check] = reason
            return
        if check == "gate" and self.trajectories:
            report.gate, report.findings = run_recorded_gate(session, self.trajectories)
        elif check == "gate":
            report.gate = run_gate(session, budget)
        elif check == "search":
            report.search = run_search(session, budget)
        elif check == "play":
            report.play = run_play(session, budget, surveyed)
        else:
            report.hunt = run_hunt(session, budget, surveyed, report.gate)
        report.not_run[check] = "no position could be compared"
        if getattr(report, check):
            del report.not_run[check]

    def _give_up(self, reason: str) -> None:
        self.report.not_run = dict.fromkeys(self.report.not_run, reason)

    def _prepare(self, surveyed: Survey) -> Budget:
        settings, report = self.settings, self.report
        if settings.engine == "native" and surveyed.module.engine != "native":
            raise CwmError(f"{report.module.name} cannot be compiled: {self.session.interpreted}")
        report.engine = Engines(
            module=surveyed.module.engine, game=surveyed.game.engine if report.game else None
        )
        self._provable = surveyed.same_layout or not surveyed.hidden
        budget = plan(settings, surveyed)
        counts = ("simulations", "gate_games", "search_games", "hunt_games", "proof_positions")
        report.settings = replace(
            settings,
            layout="same" if surveyed.same_layout else "own",
            **{name: getattr(budget, name) for name in counts},
        )
        slow = [name for name in ("module", "game") if getattr(surveyed, name).engine == "python"]
        if slow and any(getattr(settings, name) is None for name in counts):
            self.session.notes.add(f"The {slow[0]} runs interpreted, so the default budgets are smaller.")
        return budget

    def _obstacle(self, check: str, surveyed: Survey) -> str | None:
        if check == "play" and self.report.game is None:
            return "there is no game to play against"
        if check in ("search", "play") or (check == "gate" and self.settings.mix):
            return surveyed.game.unplannable or surveyed.module.unplannable
        return None

    def _diagnose(self, budget: Budget, surveyed: Survey) -> None:
        session, report = self.session, self.report
        groups = sorted(session.witnesses.values(), key=lambda group: len(group[0].path.steps))[:_MOST_SORTS]
        session.progress("explain", 0, 1)
        explained = session.map("explain", explain, [(group, budget.shrink_positions) for group in groups])
        report.findings += [finding for findings in explained for finding in findings]
        report.findings.sort(key=lambda finding: len(finding.actions))
        session.witnesses.clear()
        if report.module.source is not None:
            lines = set(session.run("explain", reachable_lines))
            planned = session.lines["search"] | session.lines["play"] if report.gate else set()
            report.lines = Lines(
                never_run=sorted(lines.difference(*session.lines.values())),
                search_only=sorted(lines & planned - session.lines["load"] - session.lines["gate"]),
            )
        planner_games = 4 * (surveyed.game.engine == "native" and not surveyed.game.unplannable)
        try:
            session.notes.update(session.run("explain", look_past_the_end, planner_games))
        except Died as died:
            session.notes.add(f"After the end, {died}. Our planners never ask there; others may.")
        session.progress("explain", 1, 1)

    def _report_unexplained(self) -> None:
        """After a death, what was found before it is reported unshrunk."""
        for first, *_ in self.session.witnesses.values():
            first.finding.actions = []
            with suppress(CwmError):
                first.finding = self.session.run("load", describe, first)
            self.report.findings.append(first.finding)
