"""`cwm.load`: rules to plan with, in the user's own process."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, get_args

from cwm.contract.engine import engine_of
from cwm.contract.errors import CwmError
from cwm.contract.rules import Rules
from cwm.contract.terms import Reading, Rewards, Supplies
from cwm.contract.trail import Trail
from cwm.dialects.common.locate import locate
from cwm.dialects.common.recognise import recognise
from cwm.loader.imports import with_files
from cwm.loader.origin import Origin, Source, Spec
from cwm.pairing.rewards import pays_early
from cwm.pairing.sides import Side
from cwm.planners.early_rewards import meets_early_reward
from cwm.reports.model import Report, Subject
from cwm.storage.reports import read_reports


def load(
    module: Spec | Report,
    engine: Literal["auto", "native", "python"] = "auto",
    path: Spec | Iterable[Spec] = (),
    *,
    rewards: Rewards | None = None,
    hidden: bool | None = None,
) -> Rules:
    """Load a rule module or a game. Its code runs in this process, so load only what you have vetted.

    Given a report, or its JSON file, the module is read on the terms under which it was checked. A bare file may need
    to be told its `rewards`, and `hidden` says whether a player sees less than the whole state.
    It may import the files beside it, and those in the folders of `path`.
    """
    if engine not in ("auto", "native", "python"):
        raise CwmError(f"the engine must be auto, native or python, not {engine!r}")
    if rewards not in (None, *get_args(Rewards)):
        raise CwmError(f"rewards must be total or step, not {rewards!r}")
    if hidden not in (None, True, False):
        raise CwmError(f"hidden must be True or False, not {hidden!r}")
    folders = [path] if isinstance(path, str | os.PathLike) else list(path)
    is_stored = not isinstance(module, Report)
    if isinstance(module := _stored(module), Report):
        rewards, hidden = _terms_of(module, rewards, hidden)
        origin = _as_checked(module, folders, is_stored=is_stored)
    else:
        origin = locate(module, folders=folders)
    terms = module.terms if isinstance(module, Report) else None
    side = Side(recognise(origin, Trail(), supply=lambda: terms.supplies if terms else Supplies()))
    is_untold = (
        side.written(hidden, terms.horizon if terms else "own").rewards is not None and rewards is None
    )
    loaded = side.read(Reading(rewards=rewards), None, None)
    if engine != "python":
        loaded.accelerate()
    if engine == "native" and engine_of(loaded.rules).kind != "native":
        reason = engine_of(loaded.rules).reason
        raise CwmError(with_files(f"{origin.name} cannot be compiled: {reason}", origin.files))
    if is_untold and (pays_early(loaded.rules) or meets_early_reward(loaded.rules)):
        raise CwmError(
            f"{origin.name} gives rewards before the end, so its payoffs depend on how they are meant. Load the "
            'report of a check against a game, or say rewards="total" if the last ones decide, or rewards="step" '
            "if they add up"
        )
    return loaded.rules


def _stored(module: Spec | Report) -> Spec | Report:
    if not isinstance(module, str | os.PathLike | Report):
        raise CwmError(f"one path, name or report is wanted, not {module!r:.80}")
    if isinstance(module, Report | Source) or Path(module).suffix != ".json":
        return module
    report, *others = read_reports(Path(module))
    if others:
        raise CwmError(
            f"{module} holds the reports of several modules. Load one of those that cwm.read_reports lists"
        )
    return report


def _terms_of(
    report: Report, rewards: Rewards | None, hidden: bool | None
) -> tuple[Rewards | None, bool | None]:
    """The user may add to the terms of a report. To change one would be to plan in a game that was not checked."""
    name, terms = report.module.name, report.terms
    if terms is None:
        raise CwmError(f"{name} could not be checked, so its report has no terms to load it on")
    # With nothing to hold the module against, the reading of its rewards was only a guess.
    is_settled = report.game or report.trajectories or report.settings.rewards
    reading = terms.module.rewards if is_settled else None
    for term, told, checked in (("rewards", rewards, reading), ("hidden", hidden, terms.hidden)):
        if None not in (told, checked) and told != checked:
            raise CwmError(
                f"{name} was checked with {term}={checked!r}, so its report says nothing of {term}={told!r}. "
                "Leave that out, or load the file itself"
            )
    return rewards or reading, terms.hidden if hidden is None else hidden


def _as_checked(report: Report, folders: list[Spec], *, is_stored: bool) -> Origin:
    """A module that was checked as text has no file. But a path to JSON never runs the text that is stored in it."""
    checked = report.module
    found_in = [folder for folder in checked.folders if folder.is_dir()]
    is_text = not (is_stored or checked.call or os.path.lexists(checked.name))
    spec = Source(checked.source, checked.name) if is_text and checked.source else checked.spec
    origin = locate(spec, report.settings.max_source_bytes, [*folders, *found_in])
    if Subject.of(origin).content != checked.content:
        raise CwmError(
            f"{checked.name}, or a file that it imports, has changed since it was checked. Check it again"
        )
    return origin
