"""One module's check from start to end: which parts run, in which order, and the report that they add up to."""

import os
import platform
from collections.abc import Callable
from hashlib import file_digest, sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from cwm.checks.gate import run_gate
from cwm.checks.hunt import run_hunt
from cwm.checks.knowledge import blame_the_deals, run_knowledge
from cwm.checks.play import CutShort, cost_finding, run_plays, why_unplayable
from cwm.checks.purity import check_purity
from cwm.checks.recorded import Replayed, run_recorded_gate
from cwm.checks.repeat import MOST_TRANSITIONS, repeat_proof
from cwm.checks.rewards import reread, rescale
from cwm.checks.search import run_search
from cwm.checks.spelling import respell
from cwm.checks.value import require_value_function, run_value
from cwm.contract.errors import CwmError, Fault, NativeDiffers
from cwm.contract.finding import Finding
from cwm.contract.settings import Runtime, Settings
from cwm.contract.values import plain
from cwm.explain import lost_workers
from cwm.explain.copies import Means
from cwm.explain.findings import explain, explain_recorded, reachable_lines
from cwm.explain.harmless import UNASKED, harmless_differences
from cwm.loader.imports import with_files
from cwm.loading import Origin, Spec
from cwm.pairing.pair import Task
from cwm.reports.model import Engines, Gate, Hunt, Imported, Lines, Play, Report, Subject
from cwm.reports.verdict import not_checked, verdict
from cwm.running.evidence import Found
from cwm.running.own_planner import PLANNER, broken_planner
from cwm.running.run import Progress, Run, Stopped, open_run
from cwm.running.task import Request
from cwm.workers.worker import Died

_COUNTS = ("simulations", "gate_games", "search_games", "hunt_games", "proof_positions")


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with what was known by then. Its report has no verdict worth the name."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report


class _StartAgain(Exception):
    """What was learned changes how the sides are paired, so all that was measured is void."""

    def __init__(self, run: Run) -> None:
        self.run = run


def check_module(
    module: Spec,
    request: Request,
    runtime: Runtime,
    progress: Progress | None = None,
    on_finding: Callable[[Finding], None] | None = None,
) -> Report:
    """Read the files, and vet the module. A file that can hold no module gets a report too."""
    try:
        task = request.task(module)
    except Fault as fault:
        report = blank_report(Origin(os.fspath(module)), request.trusted(request.game), request.settings)
        report.findings = [Finding.of(fault)]
        return report
    return vet(task, runtime, progress, request.trajectories, on_finding)


def vet(
    task: Task,
    runtime: Runtime,
    progress: Progress | None = None,
    trajectories: Path | None = None,
    on_finding: Callable[[Finding], None] | None = None,
) -> Report:
    if trajectories:
        with trajectories.open("rb") as file:
            task = replace(task, trajectories=file_digest(file, "sha256").hexdigest())
    with open_run(task, runtime, progress) as run:
        while True:
            run.evidence.on_first = on_finding
            vetting = _Vetting(run, trajectories)
            try:
                return vetting.complete()
            except _StartAgain as again:
                run = again.run
            except NativeDiffers:
                if run.amendments.interpret:
                    raise
                run = run.amended(interpret=str(NativeDiffers()))
            except KeyboardInterrupt as interrupt:
                raise Interrupted(vetting.so_far(interrupt)) from None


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
    def digest(text: str) -> str:
        return sha256(text.encode()).hexdigest()

    imports = (Imported(path, digest(text), text, name, line) for name, path, text, line in origin.files)
    return Subject(origin.name, origin.text and digest(origin.text), origin.text, tuple(imports), origin.call)


class _Vetting:
    """Goes through the stages, and keeps what each gives until the report is built."""

    def __init__(self, run: Run, trajectories: Path | None) -> None:
        self._run, self._trajectories, self._stage = run, trajectories, "load"
        #: The report's fields that are known so far. A check that is absent has yet to run.
        self._fields: dict[str, Any] = {}
        self._not_run: dict[str, str] = {}
        self._findings: list[Finding] = []
        self._replayed, self._plays = Replayed(), list[Play]()

    def complete(self) -> Report:
        """Make the checks and give the report, also where the module stops them or its worker is lost."""
        run, stalled = self._run, False
        while True:
            try:
                self._check()
                self._explain()
                return self._report("")
            except Stopped as stopped:
                return self._report(self._stop(stopped))
            except Died as died:
                if died.caller == PLANNER:
                    raise broken_planner(run.settings.planner, died) from None
                if not died.caller and not (run.evidence.interpreted or run.amendments.interpret):
                    run.pool.restart()
                    why = f"compiling it, or its compiled code, {died.message}"
                    raise _StartAgain(run.amended(interpret=why)) from None
                again = lost_workers.dies_again(run, died)
                if again or stalled:
                    finding = lost_workers.finding_for(run, again or died, self._stage)
                    self._findings = [finding, *self._unexplained()]
                    return self._report(f"the module {died.message}")
                stalled = True  # the machine may have stalled, so go on from this stage, once

    def so_far(self, interrupt: KeyboardInterrupt) -> Report:
        if isinstance(interrupt, CutShort):
            self._plays.append(interrupt.play)
        if self._plays:
            self._fields["play"] = self._enter_plays()
        self._findings += [first.finding for first in self._run.evidence.firsts]
        ground = "The check was interrupted, so there is no verdict. This much is known."
        return replace(self._assemble("interrupted"), ground=ground)

    def _check(self) -> None:
        """Play comes last, since it gets the work that the others leave, and stops sooner for a faulty module."""
        run = self._run
        self._prepare()
        require_value_function(run)
        run.do("load", check_purity)
        self._measure("gate", self._gate)
        recorded = self._replayed.wrong
        if amended := respell(run, (wrong.witness for wrong in recorded)):
            raise _StartAgain(amended)
        self._measure("search", run_search)
        self._measure("hunt", lambda _: run_hunt(run, self._fields.get("gate")))
        if amended := respell(run, ()) or reread(run, self._trajectories, recorded) or rescale(run):
            raise _StartAgain(amended)
        open_information = self._repeat(self._fields.get("hunt"))
        if run.sizing.compares_knowledge and not open_information:
            run_knowledge(run)
        self._measure("play", self._play)
        self._record_counts()
        if not run.evidence.witnesses:
            if not run.sizing.deals_agree:
                run.do(self._stage, blame_the_deals)
            elif len(self._not_run) == len(set(run.settings.checks)):
                reasons = (f"{check} cannot run: {why}" for check, why in self._not_run.items())
                raise CwmError("; ".join(reasons))
            elif any(play.least_cost > 0 for play in self._plays):
                self._findings.append(cost_finding(run.sizing))
        if run.settings.value:
            self._stage = "value"
            if isinstance(weighed := run_value(run), str):
                self._not_run["value"] = weighed
            else:
                self._fields["value"] = weighed

    def _prepare(self) -> None:
        run, settings, sizing, budget = self._run, self._run.settings, self._run.sizing, self._run.budget
        counts = {name: getattr(budget, name) for name in _COUNTS}
        if settings.own_planner:
            del counts["simulations"]
        game_engine = sizing.game.engine if run.task.game else None
        self._fields |= {
            "engine": Engines(module=sizing.module.engine, game=game_engine),
            "settings": replace(settings, layout="same" if sizing.same_layout else "own", **counts),
            "rewards": sizing.rewards,
            "payoff_scale": sizing.payoff_scale,
            "folding": sizing.folding,
        }
        slow = [name for name in ("module", "game") if getattr(sizing, name).engine == "python"]
        if slow and any(getattr(settings, name) is None for name in _COUNTS):
            run.evidence.notes.add(f"The {slow[0]} runs interpreted, so the default budgets are smaller.")

    def _record_counts(self) -> None:
        """Put what was done into the settings, so that they repeat the run."""
        run, checks = self._run, ("gate", "search", "hunt")
        counts = {f"{check}_games": run.reached[check] for check in checks if check in run.reached}
        if run.budget.search_plies and "search" in run.reached:
            counts["search_plies"] = run.budget.search_plies
        if len(self._plays) == 1 and not run.settings.play_games:
            counts["play_limit"] = self._plays[0].games
        self._fields["settings"] = replace(self._fields["settings"], **counts)

    def _measure(self, check: str, measure: Callable[[Run], object]) -> None:
        if check in self._run.settings.checks and check not in self._fields:
            self._stage, obstacle = check, self._obstacle(check)
            self._fields[check] = None if obstacle else measure(self._run)
            if self._fields[check] is None:
                self._not_run[check] = obstacle or "no position could be compared"

    def _obstacle(self, check: str) -> str | None:
        run = self._run
        if check == "play" and not run.task.game:
            return "there is no game to play against"
        if check == "play":
            return run.sizing.unplannable or why_unplayable(run)
        return run.sizing.unplannable if check == "search" or (check == "gate" and run.settings.mix) else None

    def _gate(self, run: Run) -> Gate | None:
        if self._trajectories is None:
            return run_gate(run)
        gate, self._replayed, self._findings = run_recorded_gate(run, self._trajectories)
        return gate

    def _play(self, run: Run) -> Play:
        self._plays = []
        for play in run_plays(run):  # one at a time, so that Ctrl-C keeps those that are finished
            self._plays.append(play)
        return self._enter_plays()

    def _enter_plays(self) -> Play:
        """Give the strongest. Only an interrupted report may lack some, since --max-cost must hold at each."""
        self._fields["plays"] = self._plays if self._run.settings.strengths else []
        return self._plays[-1]

    def _repeat(self, hunt: Hunt | None) -> bool:
        """Have CPython repeat a proof. Gives whether that showed that every player always knows the state."""
        run = self._run
        if not hunt or not hunt.exhaustive or run.evidence.witnesses or run.task.game is None:
            return False
        native = "native" in (run.sizing.module.engine, run.sizing.game.engine)
        if native and hunt.transitions > MOST_TRANSITIONS:
            run.evidence.doubts["compiled"] = (
                f"The proof rests on compiled code: CPython repeats one of up to {MOST_TRANSITIONS:,} transitions."
            )
            return False
        run.spent["hunt"] += 3 * hunt.transitions * run.rates.interpreted_step
        repeated = run.do("hunt", repeat_proof, hunt.transitions)
        if repeated.native_differs:
            again = run.amended(interpret=str(NativeDiffers()))
            again.evidence.add("hunt", Found(None, run.evidence.firsts))
            raise _StartAgain(again)
        return repeated.open_information

    def _explain(self) -> None:
        run, evidence, sizing = self._run, self._run.evidence, self._run.sizing
        run.progress("explain", 0, 1)
        if evidence.witnesses:
            self._findings += self._causes(explain, list(evidence.witnesses.values()))
        if self._replayed.wrong:
            self._findings += self._causes(explain_recorded, self._replayed.wrong, self._replayed.right)
        evidence.witnesses.clear()
        if run.task.module.text is not None:
            lines, ran = set(run.do("explain", reachable_lines)), evidence.lines
            planned = ran["search"] | ran["play"] if self._fields.get("gate") else set()
            self._fields["lines"] = Lines(
                never_run=sorted(lines.difference(*ran.values())),
                search_only=sorted(lines & planned - ran["load"] - ran["gate"]),
            )
        try:
            run.do("explain", harmless_differences, 4 * sizing.plans_quickly)
        except Died as died:
            evidence.notes.add(f"After the end, {died}. {UNASKED}")
        run.progress("explain", 1, 1)

    def _causes(self, job: Callable[..., Found[list[Finding]]], *evidence: object) -> list[Finding]:
        """An edited copy may hang or crash, for which the module is not to blame."""
        run = self._run
        means = Means(run.sizing, run.budget, run.amendments)
        try:
            return run.do("explain", job, *evidence, means)
        except Died:
            return run.do("explain", job, *evidence, replace(means, tries_edits=False))

    def _stop(self, stopped: Stopped) -> str:
        """Report what is known, and give the reason why no more is."""
        kind = stopped.witness.finding.kind
        if kind == "endless" or self._fields:
            self._findings += self._unexplained()
            return "the module never ends a game" if kind == "endless" else "the module breaks the contract"
        self._findings.append(stopped.witness.finding)
        if kind in ("load", "missing"):
            return "the module does not load"
        return "the module's games do not start rightly"

    def _unexplained(self) -> list[Finding]:
        firsts = self._run.evidence.firsts
        named = [first.finding for first in firsts if first.finding.actions]
        unnamed = [first for first in firsts if not first.finding.actions]
        return named + [lost_workers.unexplained(self._run, first) for first in unnamed]

    def _report(self, why_stopped: str) -> Report:
        report = self._assemble(why_stopped)
        files = self._run.task.module.files
        doubts = {name: with_files(why, files) for name, why in self._run.evidence.doubts.items()}
        report.not_checked = not_checked(report, doubts)
        report.verdict, report.ground = verdict(report)
        for play in self._plays if report.verdict == "proved" else ():
            play.inconclusive = None  # a proof leaves nothing for more games to settle
        return report

    def _assemble(self, why_stopped: str) -> Report:
        run, task, evidence = self._run, self._run.task, self._run.evidence
        report = replace(blank_report(task.module, task.game, task.settings), **self._fields)
        report.actions = _subject(task.actions) if task.actions else None
        report.planner = _subject(task.planner) if task.planner else None
        if self._trajectories:
            report.trajectories = Subject(plain(str(self._trajectories)), task.trajectories)
        report.not_run = {
            check: self._not_run.get(check, why_stopped)
            for check in (*task.settings.checks, *["value"] * bool(task.settings.value))
            if not self._fields.get(check)
        }
        report.findings, report.notes = self._findings, sorted(evidence.notes)
        report.unconfined = sorted(run.pool.unconfined)
        if report.engine.module and evidence.interpreted:
            report.engine.module = "python"
            report.engine.reason = with_files(evidence.interpreted, task.module.files)
        return report
