"""The second step: of the edits that were tried, the one that a person would most likely accept."""

from collections.abc import Container
from typing import NamedTuple

from cwm.contract.facts import facts_of
from cwm.explain.edits import Candidate
from cwm.explain.experiments import MOST_CURES, Experiments
from cwm.explain.trials import TURN

#: The most edits that are compared in whole games, and those games.
_MOST_EDITS, _GAMES = 12, 4
#: Of the wrong calls that an edit changes, the share that it must right. The rest may have a second cause.
_MOSTLY = 0.6


class Proposal(NamedTuple):
    candidate: Candidate
    #: Whether it gives the game's very answer to every wrong call that it changes, each from a right state.
    is_exact: bool


def propose(experiments: Experiments, rejected: Container[Candidate]) -> Proposal | None:
    """An edit that rights the wrong call and most of those like it, and breaks no right one."""
    effects, mutants, righted = experiments.effects, experiments.mutants, dict[Proposal, int]()
    cures = [one for one in effects if effects[one].is_harmless_cure and _keeps_the_rule(one, experiments)]
    for candidate in [one for one in cures[:MOST_CURES] if one not in rejected]:
        with mutants.loaded(candidate):
            outcomes = [(trial, mutants.errors(trial)) for trial in experiments.samples]
        changed = [errors == frozenset() for trial, errors in outcomes if errors != trial.errors]
        if sum(changed) >= _MOSTLY * len(changed):
            righted[Proposal(candidate, all(changed) and experiments.call.is_local)] = sum(changed)
    best = [one for one in righted if righted[one] == max(righted.values())]
    best.sort(key=lambda one: -one.candidate.likelihood)
    return max(best[:_MOST_EDITS], key=lambda one: _reach(one.candidate, experiments), default=None)


def _keeps_the_rule(candidate: Candidate, experiments: Experiments) -> bool:
    """A rule that raises is to be mended, and not cut out."""
    return candidate.sort == "change" or (candidate.sort == "cut" and experiments.call.answer != "raises")


def _reach(candidate: Candidate, experiments: Experiments) -> float:
    """Many edits avoid a crash or a wrong turn, and few trials lie beyond those. So the copy plays whole games."""
    call, samples = experiments.call, facts_of(experiments.trials.pair.game).samples
    if isinstance(call.answer, str) or call.method in TURN:
        with experiments.mutants.loaded(candidate):
            return experiments.mutants.reach([game.route for game in samples[:_GAMES]])
    return 1
