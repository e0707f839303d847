"""`cwm.check`."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cwm.contract.errors import CwmError, Fault, SetupError, broken_reference
from cwm.contract.settings import Runtime, Settings, settings_from
from cwm.loading import Origin, locate
from cwm.pairing.pair import Task
from cwm.planners import ISMCTS, MCTS
from cwm.reports.finding import Finding
from cwm.reports.model import Report
from cwm.running.own_planner import broken_planner
from cwm.running.run import Progress
from cwm.trajectories.files import read_games
from cwm.vet import blank_report, vet

Spec = str | os.PathLike[str]


def check(
    module: Spec,
    game: Spec | None = None,
    *,
    trajectories: Spec | None = None,
    actions: Spec | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    resume: Spec | None = None,
    progress: Progress | None = None,
    on_finding: Callable[[Finding], None] | None = None,
    **settings: Any,
) -> Report:
    """Vet a rule module against a game, against recorded games, or by itself. It runs confined.

    The keywords are the flags of `cwm check`, as in `gate_games=500` or `checks=["gate", "hunt"]`.
    `on_finding` is told of the first fault as soon as it is met, before it has been shrunk or traced.
    Raises CwmError where the check cannot be made. A module that does not load gets a report that says `fail`.
    """
    chosen = settings_from(spelled_out(settings))
    runtime = Runtime(jobs, cluster, None if resume is None else os.fspath(resume))
    recorded = None if trajectories is None else _recorded(Path(trajectories), chosen)
    try:
        task = task_for(module, game, chosen, actions)
    except Fault as fault:
        report = blank_report(Origin(os.fspath(module)), _reference(game, chosen), chosen)
        report.findings = [Finding.of(fault)]
        return report
    return vet(task, runtime, progress, recorded, on_finding)


def spelled_out(settings: dict[str, Any]) -> dict[str, Any]:
    """The same keywords, with a planner object as the settings that stand for it."""
    planner = settings.get("planner")
    if planner is None or isinstance(planner, str | os.PathLike):
        return settings
    if type(planner) not in (MCTS, ISMCTS):
        raise CwmError(
            "planner must be an MCTS or ISMCTS, or the name of a file that defines choose(rules, state, seed). "
            "Other objects cannot go to the confined workers"
        )
    if getattr(planner, "value", False):
        raise CwmError("both sides are searched by rollouts: check the value function with value=True")
    name, samples = ("ismcts", "ismcts_samples") if type(planner) is ISMCTS else ("uct", "samples")
    own = {
        "simulations": int(planner.simulations),
        samples: int(planner.samples),
        "exploration": float(planner.exploration),
    }
    for key in ("simulations", "samples", "ismcts_samples", "exploration"):
        if settings.get(key) is not None:
            raise CwmError(f"the planner has its own {key}, so leave that keyword out")
    return settings | own | {"planner": name}


def task_for(module: Spec, game: Spec | None, settings: Settings, actions: Spec | None = None) -> Task:
    """Read the files. Raises Fault if the module's cannot hold a module."""
    reference, translation = _reference(game, settings), _reference(actions, settings)
    planner = _reference(Path(settings.planner), settings, broken_planner) if settings.own_planner else None
    return Task(locate(module, settings.max_source_bytes), reference, settings, translation, planner=planner)


def _reference(
    spec: Spec | None, settings: Settings, broken: Callable[[str, str], CwmError] = broken_reference
) -> Origin | None:
    if spec is None:
        return None
    try:
        return locate(spec, settings.max_source_bytes)
    except Fault as fault:
        raise broken(os.fspath(spec), f"it {fault.message}") from None


def _recorded(path: Path, settings: Settings) -> Path:
    if "gate" not in settings.checks or settings.gate_games or settings.mix:
        raise SetupError(
            "recorded games are the gate: they need the gate check, and take no gate_games or mix"
        )
    if path.exists() and not path.is_file():
        raise SetupError(f"cannot read {path}: recorded games must be in a regular file")
    next(read_games(path, settings.max_plies))
    return path
