"""The stages of a check, in the order of what they can settle, and the work that each is allowed.

Work is in seconds of one core at an `effort` of 1, as `running.prices` reckons it.
"""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

from cwm.checks.extras import check_extras
from cwm.checks.gate import check_gate
from cwm.checks.hunt import check_hunt
from cwm.checks.knowledge import check_knowledge
from cwm.checks.labels import check_labels
from cwm.checks.odds import check_odds
from cwm.checks.play import check_play, is_asked_for, why_unplayable
from cwm.checks.portability import check_portability
from cwm.checks.proof import check_proof
from cwm.checks.purity import check_purity
from cwm.checks.reset import check_every_reset, check_reset
from cwm.checks.search import check_search
from cwm.checks.seeds import check_seeds
from cwm.checks.start import check_start
from cwm.checks.uncopied import check_uncopied
from cwm.checks.value import check_value
from cwm.contract.finding import Premise
from cwm.contract.settings import Settings
from cwm.reports.model import Report
from cwm.running.prices import Allowance
from cwm.running.run import Run

#: The work of a whole check, without the search for edits.
WHOLE = 36.0
#: The work of that search, which runs beside play; and where only the gate was asked for.
EXPLAINING, EXPLAINING_A_GATE = 12.0, 4.0
#: The work of the games on which fitted terms are tried.
TRIAL = 0.3


class Stage(NamedTuple):
    name: str
    perform: Callable[[Run, Report, Allowance], str | None]
    seconds: float = 0
    #: The most games or positions.
    most: float = inf
    #: The check that it belongs to. With None it always runs.
    check: str | None = None
    #: What a proof lacks unless the stage has run to its end.
    premise: Premise | None = None
    #: Whether the user has said how much of it they want. It is then done whatever the default time limit.
    is_counted: Callable[[Settings], object] = lambda settings: False
    #: Whether it may have any work to do, so that its share is kept for it.
    is_needed: Callable[[Run], object] = lambda run: True
    #: Its share once the module is known to be wrong. None leaves it as it is.
    once_wrong: float | None = None
    #: Whether it also gets the work that the other stages leave.
    takes_spare: bool = False

    def is_wanted(self, settings: Settings) -> bool:
        return self.check in (None, *settings.checks) or (self.check == "value" and bool(settings.value))


STAGES = (
    Stage("purity", check_purity, premise="purity"),
    Stage("reset", check_reset, premise="purity"),
    Stage("start", check_start, premise="odds"),
    Stage("odds", check_odds, 12, is_needed=lambda run: not run.terms.draws_pair),
    Stage("gate", check_gate, 3, 2000, "gate", is_counted=lambda settings: settings.gate_games),
    Stage(
        "proof", check_proof, 3, 8e6, "hunt", "coverage", is_counted=lambda settings: settings.proof_positions
    ),
    Stage("labels", check_labels, premise="knowledge", is_needed=lambda run: False),
    Stage("seeds", check_seeds, premise="odds", is_needed=lambda run: False),
    Stage("resets", check_every_reset, 4, premise="purity", is_needed=lambda run: False),
    Stage("uncopied", check_uncopied, 2, premise="coverage", is_needed=lambda run: False),
    Stage("extras", check_extras, 4, premise="coverage", is_needed=lambda run: False),
    Stage(
        "knowledge",
        check_knowledge,
        4,
        20_000,
        premise="knowledge",
        is_needed=lambda run: run.survey.compares_knowledge,
    ),
    Stage(
        "hunt",
        check_hunt,
        7,
        8e6,
        "hunt",
        is_counted=lambda settings: settings.hunt_games,
        once_wrong=1,
        takes_spare=True,
    ),
    Stage("portability", check_portability, 8, premise="portability", is_needed=lambda run: False),
    Stage(
        "search",
        check_search,
        5,
        40,
        "search",
        is_counted=lambda settings: settings.search_games,
        once_wrong=3,
        is_needed=lambda run: not run.survey.unplannable,
    ),
    Stage(
        "play",
        check_play,
        9,
        check="play",
        is_counted=is_asked_for,
        is_needed=lambda run: not why_unplayable(run),
        takes_spare=True,
    ),
    Stage(
        "value",
        check_value,
        15,
        500,
        "value",
        "purity",
        is_counted=lambda settings: settings.play_games,
        is_needed=lambda run: False,
    ),
)


def usual_allowance(settings: Settings, name: str) -> Allowance:
    """A stage's own share, whatever the others have done."""
    stage, effort = next(stage for stage in STAGES if stage.name == name), settings.effort or 1
    return Allowance(stage.seconds * effort, stage.most * effort)


def allowance_for(run: Run, stage: Stage) -> Allowance:
    effort, seconds = run.settings.effort or 1, stage.seconds
    if run.evidence.witnesses and stage.once_wrong is not None:
        seconds = stage.once_wrong
    elif stage.takes_spare:
        later = [
            each
            for each in STAGES[STAGES.index(stage) + 1 :]
            if each.is_wanted(run.settings) and each.is_needed(run)
        ]
        # Until a fault is found there are no edits to search for, so a hunt without play has that work too.
        is_last_hope = stage.name == "hunt" and not any(each.takes_spare for each in later)
        left = WHOLE + EXPLAINING * is_last_hope - sum(run.spent.values()) / effort
        seconds = max(seconds, left - sum(each.seconds for each in later))
    return Allowance(seconds * effort, stage.most * effort)


def seconds_for_edits(settings: Settings) -> float:
    return (EXPLAINING_A_GATE if settings.checks == ("gate",) else EXPLAINING) * (settings.effort or 1)
