"""Runs that measure a module instead of vetting it. A fault that stops the work is an error here."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from cwm.checks.gate import measure_gate
from cwm.checks.play import measure_play
from cwm.contract.errors import GAME, CwmError, Fault, NativeDiffers, broken_reference
from cwm.contract.finding import Finding
from cwm.contract.settings import Runtime, settings_from
from cwm.loader.origin import Spec
from cwm.pairing.task import Task
from cwm.reports.finding_text import headline
from cwm.reports.model import Gate, Play
from cwm.reports.words import count
from cwm.running.request import Request
from cwm.running.run import Progress, Run, Stopped
from cwm.schedule.settling import settled_run
from cwm.schedule.stages import usual_allowance
from cwm.storage.runs import part
from cwm.workers.worker import Died

_REMEDY = "Mend that first: cwm check shows more"


def measurable(module: Spec, request: Request) -> Task:
    try:
        return request.task(module)
    except Fault as fault:
        raise _unusable(str(module), Finding.of(fault)) from None


@contextmanager
def measuring(task: Task, runtime: Runtime, progress: Progress | None = None) -> Iterator[Run]:
    try:
        with settled_run(task, runtime, progress) as run:
            yield run
    except Stopped as stopped:
        raise _unusable(task.module.name, stopped.witness.finding) from None
    except NativeDiffers as error:
        raise CwmError(f"{error}. Measure it with --engine python") from None
    except Died as died:
        when = f", after {count(len(died.route.steps), 'move')}" if died.route.steps else ""
        if died.caller == GAME and task.game:
            raise broken_reference(task.game.name, f"{died}{when}") from None
        raise CwmError(f"{task.module.name} cannot be measured: {died}{when}. {_REMEDY}") from None


@dataclass(frozen=True)
class Reproduction:
    """How the paper's experiments are to be run."""

    runtime: Runtime
    quick: bool = False
    seed: int = 0
    progress: Progress | None = None

    def count(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    def run(self, module: str, game: str | None = None, /, **settings: Any) -> AbstractContextManager[Run]:
        """Each saves its work in a folder of its own, whatever else is run and in whatever order."""
        task = measurable(module, Request(game, settings_from({"seed": self.seed, **settings})))
        runtime = part(self.runtime, f"{Path(module).name} {game} {self.seed} {settings}")
        return measuring(task, runtime, self.progress)


def _unusable(name: str, finding: Finding) -> CwmError:
    where = f" (line {finding.lines[0]})" if finding.lines else ""
    return CwmError(f"{name} cannot be measured: {headline(finding)}{where}. {_REMEDY}")


def gate_of(run: Run) -> Gate:
    gate = measure_gate(run, usual_allowance(run.settings, "gate"))
    assert gate
    return gate


def play_of(run: Run, confidence: float = 0.95) -> Play:
    """Play the user's count of games; or until `precision` is reached; or else as many as a check's share affords."""
    simulations, settings = run.prices.simulations, run.settings
    if not (settings.play_games or settings.precision):
        share = usual_allowance(settings, "play")._replace(most=1000)
        run = run.set_up()
        run.settings = replace(
            settings, play_games=share.count(run.prices.planned_game("play", simulations), 4)
        )
    play = measure_play(run, simulations, confidence=confidence)
    assert play
    return play


def random_games_in_a_hunt(run: Run) -> int:
    return run.settings.hunt_games or usual_allowance(run.settings, "hunt").count(run.prices.random_game)
