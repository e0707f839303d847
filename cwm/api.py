"""`cwm.check`."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, overload

from cwm.batch import Batch, OnModuleFinding, Vote, require_one_group
from cwm.contract.errors import CwmError
from cwm.contract.finding import Finding
from cwm.contract.settings import Runtime, Settings, settings_from
from cwm.loader.origin import Source, Spec
from cwm.pairing.task import Task
from cwm.planners import ISMCTS, MCTS
from cwm.reports.model import Report
from cwm.running.request import Request
from cwm.running.run import Progress
from cwm.schedule.vet import Interrupted, check_module

Specs = list[str] | list[Path] | list[Source] | list[Spec] | tuple[Spec, ...]


@overload
def check(module: Spec, game: Spec | None = None, **keywords: Any) -> Report: ...
@overload
def check(module: Specs, game: Spec | None = None, **keywords: Any) -> list[Report]: ...
def check(
    module: Spec | Specs,
    game: Spec | None = None,
    *,
    on_finding: Callable[[Finding], None] | None = None,
    **keywords: Any,
) -> Report | list[Report]:
    """Vet a rule module against a game, against recorded games, or by itself. It runs confined.

    A module is a file's path, a game's name or a `Source`.
    The keywords are the flags of `cwm check`, as in `gate_games=500` or `checks=["gate", "hunt"]`.
    `on_finding` is told of the first fault as soon as it is met, before it has been shrunk or traced.
    A list of modules gives a list of reports. Without a game, they are held against each other too.
    Raises CwmError where the check cannot be made. A module that does not load gets a report that says `fail`.
    Ctrl-C raises Interrupted, which has the reports on what was done.
    """
    tell = on_finding or (lambda finding: None)
    reports = reports_on(module, game, lambda _, finding: tell(finding), **keywords)
    return reports[0] if isinstance(module, str | os.PathLike) else reports


def reports_on(
    module: Spec | Iterable[Spec],
    game: Spec | None,
    on_finding: OnModuleFinding,
    *,
    trajectories: Spec | None = None,
    actions: Spec | None = None,
    path: Spec | Iterable[Spec] | None = None,
    require_agreement: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    resume: Spec | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> list[Report]:
    modules, recorded = _several(module), None if trajectories is None else Path(trajectories)
    request = Request(game, settings_from(_spelled_out(settings)), actions, recorded, _several(path or ()))
    runtime = Runtime(jobs, cluster, None if resume is None else os.fspath(resume))
    if require_agreement and (game or len(modules) < 2):
        raise CwmError("agreement is among two or more modules, and needs no game")
    if isinstance(module, str | os.PathLike):
        return [check_module(module, request, runtime, progress, partial(on_finding, module))]
    if not modules:
        raise CwmError("the list of modules is empty")
    progress = progress or (lambda stage, done, total: None)
    try:
        reports = Batch(request, runtime, progress, on_finding).check(modules)
        if game is None:
            Vote(request, runtime, progress).take(modules, reports)
    except Interrupted as interrupted:
        require_one_group(interrupted.reports if require_agreement else [])
        raise
    require_one_group(reports if require_agreement else [])
    return reports


def task_for(module: Spec, game: Spec | None, settings: Settings, actions: Spec | None = None) -> Task:
    """Read the files. Raises Fault if the module's cannot hold a module."""
    return Request(game, settings, actions).task(module)


def _several(given: Spec | Iterable[Spec]) -> tuple[Spec, ...]:
    specs = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    for spec in specs:
        if not isinstance(spec, str | os.PathLike):
            raise CwmError(f"a path or a name is wanted, not {spec!r:.80}")
    sources = {spec for spec in specs if isinstance(spec, Source)}
    if len({os.fspath(source) for source in sources}) < len(sources):
        raise CwmError("two different sources have the same name: give each its own, or none")
    return specs


def _spelled_out(settings: dict[str, Any]) -> dict[str, Any]:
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
