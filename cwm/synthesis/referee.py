"""The reference's side of a synthesis: it gives the examples, and measures the attempts."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from cwm import api
from cwm.contract.errors import CwmError, UnmatchedActions, broken_reference
from cwm.contract.settings import Runtime, Settings
from cwm.contract.streams import stream
from cwm.loading import Origin, locate
from cwm.pairing.actions import TRANSLATE
from cwm.pairing.pair import Task
from cwm.reports.finding import Finding
from cwm.reports.model import Report
from cwm.running.evidence import Found
from cwm.running.run import Stopped, open_run
from cwm.synthesis import jobs
from cwm.synthesis.models import MODULE_FILE
from cwm.vet import blank_report
from cwm.workers.worker import Died

Result = TypeVar("Result")

_QUICK_GAMES = 200


class Measure(NamedTuple):
    report: Report
    #: Whether the report is that of a full check.
    full: bool
    #: In the quick gate, if that could run.
    accuracy: float | None
    #: By place in `Referee.known`, what the module gets wrong there. None if it could not be asked.
    standing: dict[int, Finding] | None


class Referee:
    """Without a game there are no examples, and a module is held to the contract alone."""

    def __init__(self, game: str | None, seed: int = 0, jobs: int | None = None) -> None:
        self.game, self.seed, self.runtime = game, seed, Runtime(jobs)
        self.reference = None if game is None else locate(game)
        #: Every finding so far. A rare fault that one check met must not slip past the next.
        self.known: list[Finding] = []
        self._reports: dict[tuple[str, bool], Report] = {}

    @cached_property
    def hidden(self) -> bool | None:
        return self._ask_reference(jobs.is_hidden, [()])[0] if self.game else None

    def random_games(self, seeds: list[int]) -> list[str]:
        return self._ask_reference(jobs.random_game, [(seed,) for seed in seeds]) if self.game else []

    def own_games(self, code: str, seeds: list[int]) -> list[str]:
        """Games of the module's own play, or random ones where it cannot play."""
        with suppress(CwmError), open_run(self._task(code), self.runtime) as run:
            return list(
                run.map("examples", jobs.own_game, [(seed, run.budget.simulations) for seed in seeds])
            )
        return self.random_games(seeds)

    def measure(self, code: str, *, candidate: bool = True) -> Measure:
        """A small gate; then the known findings; and then, for a candidate that passed both, a full check."""
        report, full = self._check(code, full=False), False
        accuracy, standing = report.gate.accuracy if report.gate else None, self._retry(code, report)
        if standing and report.verdict != "fail":
            ground = "It is wrong where an earlier attempt was."
            report = replace(report, verdict="fail", ground=ground, findings=list(standing.values())[:3])
        elif report.verdict != "fail" and candidate:
            report, full = self._check(code, full=True), True
        self.known += [f for f in report.findings if _is_placed(f) and self.place(f) is None]
        return Measure(report, full, accuracy, standing)

    def place(self, finding: Finding) -> int | None:
        """Where in `known` a finding at that position is."""
        return next((at for at, known in enumerate(self.known) if _where(known) == _where(finding)), None)

    def _check(self, code: str, *, full: bool) -> Report:
        """All quick gates play the same games, so that attempts compare. A full check's seed comes from the
        code, so no prompt has shown its games, and sending a module again gains no second chance."""
        if (code, full) not in self._reports:
            settings = {} if full else {"checks": ["gate"], "gate_games": _QUICK_GAMES}
            seed = stream(self.seed, "check", code if full else "") % 2**31
            report = self._check_as_file(code, seed=seed, jobs=self.runtime.jobs, **settings)
            for finding in report.findings:  # a model should keep to the game's layout and actions
                finding.message = finding.message.removesuffix(finding.advice or "")
            self._reports[code, full] = replace(report, module=replace(report.module, name=MODULE_FILE))
        return self._reports[code, full]

    def _check_as_file(self, code: str, **settings: Any) -> Report:
        with TemporaryDirectory() as folder:
            Path(folder, MODULE_FILE).write_bytes(code.encode())
            try:
                return api.check(Path(folder, MODULE_FILE), self.game, **settings)
            except UnmatchedActions as error:
                # The model was told the game's actions, so here that is the module's fault.
                message, advice = f"cannot be compared: {error}", f". {TRANSLATE}"
                finding = Finding(function="import", kind="load", message=message, advice=advice)
                return replace(
                    blank_report(Origin(MODULE_FILE, code), self.reference, Settings()), findings=[finding]
                )

    def _retry(self, code: str, report: Report) -> dict[int, Finding] | None:
        if report.gate is None and not all(f.kind == "mismatch" for f in report.findings):
            return None
        standing = {}
        with open_run(self._task(code, engine="python"), self.runtime) as run:
            for at, known in enumerate(self.known):
                try:
                    if finding := run.do("retry", jobs.retry, known):
                        standing[at] = finding
                except Stopped as stopped:
                    standing[at] = stopped.witness.finding
                except Died as died:
                    return {at: Finding(function=died.function, kind=died.kind, message=died.message)}
        return standing

    def _task(self, code: str, **settings: Any) -> Task:
        return Task(Origin(MODULE_FILE, code), self.reference, Settings(**settings))

    def _ask_reference(
        self, job: Callable[..., Found[Result]], calls: Iterable[tuple[Any, ...]]
    ) -> list[Result]:
        assert self.reference
        try:
            with open_run(
                Task(self.reference, self.reference, Settings(engine="python")), self.runtime
            ) as run:
                return list(run.map("examples", job, calls))
        except (Died, Stopped) as died:
            raise broken_reference(self.reference.name, died) from None


def _where(finding: Finding) -> tuple[object, ...]:
    return finding.function, finding.deal, finding.actions, finding.imagined


def _is_placed(finding: Finding) -> bool:
    return bool(finding.frames) or finding.kind == "mismatch"
