"""The reference's side of a synthesis: it gives the examples, and measures the attempts."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from cwm import api
from cwm.contract.errors import CwmError, GameFault, SetupError, broken_reference
from cwm.contract.finding import Finding
from cwm.contract.settings import Runtime, Settings
from cwm.contract.streams import stream
from cwm.dialects.common.locate import locate
from cwm.dialects.common.prompt import Contract, Dialect
from cwm.loader.origin import Origin
from cwm.pairing.actions import TRANSLATE
from cwm.pairing.task import Task
from cwm.reports.model import Report
from cwm.running.evidence import Result
from cwm.running.run import Run, Stopped, open_run
from cwm.schedule.settling import settled_run
from cwm.schedule.vet import blank_report
from cwm.synthesis import positions, samples
from cwm.synthesis.models import MODULE_FILE
from cwm.workers.worker import Died

Value = TypeVar("Value")

_QUICK_GAMES = 200
#: The kinds of finding that do not show on a replay of their own moves.
_UNREPLAYABLE = ("knowledge", "nondeterministic", "endless")


class Measure(NamedTuple):
    report: Report
    #: Whether the report is that of a full check.
    full: bool
    #: In the quick gate, if that could run.
    accuracy: float | None
    #: By place in `Referee.known`, what the module gets wrong there. None if it could not be asked.
    standing: dict[int, Finding] | None
    #: The report from which a prompt may be written.
    told: Report


class Referee:
    """Without a game there are no examples, and a module is held to the contract alone."""

    def __init__(
        self, game: str | None, seed: int = 0, jobs: int | None = None, dialect: Dialect | None = None
    ) -> None:
        self.game, self.seed, self.runtime, self.dialect = game, seed, Runtime(jobs), dialect
        self.reference = None if game is None else locate(game)
        #: Every finding so far. A rare fault that one check met must not slip past the next.
        self.known: list[Finding] = []
        #: The seeds of the full checks that met a finding which cannot be replayed.
        self._telling_seeds: list[int] = []
        self._check = cache(self._check_file)

    @property
    def checks_rules(self) -> bool:
        return self.game is not None

    @cached_property
    def contract(self) -> Contract:
        if self.game is None:
            return Contract(dialect=self.dialect or "board")
        return self._ask_reference(samples.contract_of, [(self.dialect,)])[0]

    def random_games(self, seeds: list[int]) -> list[str]:
        calls = [(self.contract, seed) for seed in seeds]
        return self._ask_reference(samples.random_game, calls) if self.game else []

    def own_games(self, code: str, seeds: list[int]) -> list[str]:
        """Games of the module's own play, or random ones where it cannot play."""
        with suppress(CwmError), settled_run(self._task(code), self.runtime) as run:
            calls = [(self.contract, seed, run.prices.simulations) for seed in seeds]
            return list(run.map("examples", samples.own_game, calls))
        return self.random_games(seeds)

    def measure(self, code: str, *, candidate: bool = True) -> Measure:
        """A small gate; then the known findings; and then, for a candidate that passed both, a full check."""
        report, full = self._quick_check(code), False
        accuracy, standing = report.gate.accuracy if report.gate else None, self._retry(code, report)
        if standing and report.verdict != "fail":
            ground = "It is wrong where an earlier attempt was."
            sorts = {(finding.function, finding.kind): finding for finding in reversed(standing.values())}
            report = replace(report, verdict="fail", ground=ground, findings=list(sorts.values()))
        elif report.verdict != "fail" and candidate:
            report, full = self._full_check(code), True
        self.known += [f for f in report.findings if _is_placed(f) and self.place(f) is None]
        return Measure(report, full, accuracy, standing, report)

    def positions(self, report: Report, shown: set[int], seed: int) -> list[list[Finding]]:
        """For each finding, more positions like its own and right ones close by. `shown` gains their marks."""
        found: list[list[Finding]] = [[] for _ in report.findings]
        shown.update(map(positions.mark, report.findings))
        with suppress(CwmError), open_run(self._task_around(report, seed), self.runtime) as opened:
            run = opened.set_up(terms=report.terms)
            for finding, more in zip(report.findings, found, strict=True):
                if finding.frames and finding.kind in ("mismatch", "raises"):
                    more += self._around(run, finding, sorted(shown), stream(seed, len(shown)))
                    shown.update(map(positions.mark, more))
        return found

    def _task_around(self, report: Report, seed: int) -> Task:
        return self._task(report.module.source or "", engine="python")

    def _around(self, run: Run, finding: Finding, shown: list[int], seed: int) -> list[Finding]:
        return run.do("explain", positions.around, finding, shown, seed)

    def place(self, finding: Finding) -> int | None:
        """Where in `known` a finding at that position is."""
        return next((at for at, known in enumerate(self.known) if _where(known) == _where(finding)), None)

    def _quick_check(self, code: str) -> Report:
        """It plays the same games for every module, so that attempts compare."""
        return self._check(code, seed=self._seed(""), checks=("gate",), gate_games=_QUICK_GAMES)

    def _full_check(self, code: str) -> Report:
        """The last seed comes from the code, so no prompt has shown its games, and sending a module again gains no
        second chance. Before it come the seeds that have met what cannot be replayed."""
        for seed in self._telling_seeds:
            if (report := self._check(code, seed=seed)).verdict == "fail":
                return report
        report = self._check(code, seed=self._seed(code))
        if any(finding.kind in _UNREPLAYABLE for finding in report.findings):
            self._telling_seeds.append(self._seed(code))
        return report

    def _seed(self, code: str) -> int:
        return stream(self.seed, "check", code) % 2**31

    def _check_file(self, code: str, **settings: Any) -> Report:
        with TemporaryDirectory() as folder:
            Path(folder, MODULE_FILE).write_bytes(code.encode())
            try:
                report = api.check(Path(folder, MODULE_FILE), self.game, jobs=self.runtime.jobs, **settings)
            except (SetupError, GameFault):
                raise
            except CwmError as error:  # the model was told the game's terms, so this is the module's fault
                why = str(error).replace(f"{folder}/", "").removesuffix(f". {TRANSLATE}")
                return self._refusal(code, f"cannot be compared: {why}")
        if self.dialect and report.verdict != "fail":
            with open_run(self._task(code, engine="python"), self.runtime) as run:
                if (run.do("load", positions.layout_of) == "board") != (self.dialect == "board"):
                    return self._refusal(code, "does not define the functions of the contract")
        for finding in report.findings:  # a model should keep to the game's layout and actions
            finding.message = finding.message.removesuffix(finding.advice or "")
        return replace(report, module=replace(report.module, name=MODULE_FILE))

    def _refusal(self, code: str, message: str) -> Report:
        report = blank_report(Origin(MODULE_FILE, code), self.reference, Settings())
        return replace(report, findings=[Finding(function="import", kind="load", message=message)])

    def _retry(self, code: str, report: Report) -> dict[int, Finding] | None:
        if report.gate is None and not all(f.kind == "mismatch" for f in report.findings):
            return None
        standing = {}
        with open_run(self._task(code, engine="python"), self.runtime) as run:
            for at, known in enumerate(self.known):
                try:
                    if finding := run.do("retry", positions.retry, known):
                        standing[at] = finding
                except Stopped as stopped:
                    standing[at] = stopped.witness.finding
                except Died as died:
                    return {at: Finding(function=died.function, kind=died.kind, message=died.message)}
        return standing

    def _task(self, code: str, **settings: Any) -> Task:
        return Task(Origin(MODULE_FILE, code), self.reference, Settings(**settings))

    def _ask_reference(
        self, job: Callable[..., Result[Value]], calls: Iterable[tuple[Any, ...]]
    ) -> list[Value]:
        assert self.reference
        task = Task(self.reference, self.reference, Settings(engine="python"))
        try:
            with open_run(task, self.runtime) as run:
                return list(run.map("examples", job, calls))
        except (Died, Stopped) as died:
            raise broken_reference(self.reference.name, died) from None


def _where(finding: Finding) -> tuple[object, ...]:
    return finding.function, finding.deal, finding.actions, finding.imagined


def _is_placed(finding: Finding) -> bool:
    return bool(finding.frames) or finding.kind == "mismatch"
