"""When a run's witnesses are explained. Whatever goes wrong there costs the explanation, and never the verdict."""

from collections.abc import Callable
from contextlib import suppress

from cwm.contract.errors import CwmError, NativeDiffers, SetupError
from cwm.contract.finding import Finding, Witness
from cwm.explain.findings import explain, lines_of_draws, lines_of_rules
from cwm.explain.harmless import UNASKED, harmless_differences
from cwm.explain.starts import start_lines
from cwm.explain.verify import Brief
from cwm.reports.model import Lines, Report
from cwm.running.run import Run
from cwm.schedule.lost_workers import unexplained
from cwm.schedule.stages import seconds_for_edits
from cwm.workers.worker import Died

_Groups = list[list[Witness]]
_CHECKS = ("load", "gate", "search", "hunt", "play", "value")


class Explaining:
    """It begins before play, so that the search for edits has a core while play has the others."""

    def __init__(self, run: Run) -> None:
        self._run = run
        #: The sorts of witness that have been taken up, and for each reference what was begun on them.
        self._sorts: set[tuple[str, str]] = set()
        self._begun: list[tuple[Run, _Groups, Callable[[], list[Finding]]]] = []

    def begin(self) -> None:
        """Take up the witnesses of any sort that is new. Only the first get a search for edits."""
        run, seconds = self._run, 0 if self._begun else seconds_for_edits(self._run.settings)
        groups = [group for sort, group in run.evidence.witnesses.items() if sort not in self._sorts]
        self._sorts.update(run.evidence.witnesses)
        for reference, is_recorded in ((run, False), (run.on_records, True)):
            own = ([witness for witness in group if bool(witness.record) == is_recorded] for group in groups)
            if chosen := list(filter(None, own)):
                brief = Brief(run.survey, seconds, run.setup.interpret)
                self._begun.append((reference, chosen, reference.start("explain", explain, chosen, brief)))

    def findings(self) -> list[Finding]:
        self.begin()
        with self._run.until_stopped():
            self._run.progress("explain", 0, 1)
        findings = [finding for begun in self._begun for finding in self._finish(*begun)]
        for finding in findings:
            met = self._run.evidence.witnesses.get((finding.function, finding.kind), [])
            checks = {*finding.checks, *(check for witness in met for check in witness.finding.checks)}
            finding.checks = [check for check in _CHECKS if check in checks]
        return findings

    def _finish(self, run: Run, groups: _Groups, result: Callable[[], list[Finding]]) -> list[Finding]:
        """An edited copy may hang or crash, and time may run out. Each attempt then does less than the one before."""
        plain = Brief(run.survey, 0, run.setup.interpret)
        for attempt in (result, lambda: run.do("explain", explain, groups, plain)):
            try:
                with run.until_stopped():
                    return attempt()
                assert run.clock
                run.pool.restart()
                run.clock.use_reserve(0.5)
            except (SetupError, NativeDiffers):
                raise
            except CwmError as error:
                if not isinstance(error, Died):
                    run.evidence.notes.add(f"The findings could not be explained in full: {error}")
        return [unexplained(run, group[0]) for group in groups]


def with_start_lines(run: Run, finding: Finding) -> Finding:
    """A finding that kept the two sides from being paired, with the lines that make the module's start."""
    if finding.kind == "mismatch" and run.task.module.text is not None:
        with suppress(CwmError):
            lines = run.do_unpaired(start_lines, finding)
            finding.lines = list(dict.fromkeys([*lines, *finding.lines]))
    return finding


def add_remarks(run: Run, report: Report) -> None:
    """The lines that the checks reached least, and the differences that no planner of ours meets."""
    with suppress(Died), run.until_stopped():
        if run.task.module.text is not None:
            _add_lines(run, report)
    try:
        with run.until_stopped():
            run.do("explain", harmless_differences, 4 * run.survey.plans_quickly)
            run.progress("explain", 1, 1)
    except Died as died:
        run.evidence.notes.add(f"After the end, {died}. {UNASKED}")


def _add_lines(run: Run, report: Report) -> None:
    """A finding that has no line gets that of its function, and one of whole games' odds those behind its draws."""
    for finding in report.findings:
        if finding.reason == "game odds":
            finding.lines = run.do("explain", lines_of_draws, finding.lines)
    lineless = [finding for finding in report.findings if not finding.lines]
    reachable, definitions = run.do("explain", lines_of_rules, [finding.function for finding in lineless])
    for finding, line in zip(lineless, definitions, strict=True):
        finding.lines = [line] if line else []
    lines, ran = set(reachable), run.evidence.lines
    planned = ran["search"] | ran["play"] if report.gate else set()
    report.lines = Lines(
        never_run=sorted(lines.difference(*ran.values())),
        search_only=sorted(lines & planned - ran["load"] - ran["gate"]),
    )
