"""The second step: of the edits that were tried, the one that a person would most likely accept."""

from collections.abc import Container
from typing import NamedTuple

from cwm.contract.facts import facts_of
from cwm.explain.edits import Candidate
from cwm.explain.experiments import MOST_CURES, Experiments
from cwm.explain.trials import MOVE, TURN

#: The most edits that are compared in whole games, and those games.
_MOST_EDITS, _GAMES = 12, 4
#: Of the wrong calls that an edit changes, the share that it must right. The rest may have a second cause.
_MOSTLY = 0.6


class Proposal(NamedTuple):
    candidate: Candidate
    #: Whether it is seen to give the game's very values in the calls that it changes, each from a right state.
    is_exact: bool
    #: Whether it may be shown even if the edited copy has other faults.
    is_sure: bool


def propose(experiments: Experiments, rejected: Container[Candidate]) -> Proposal | None:
    """An edit that rights the wrong call and most of those like it, and breaks no right one."""
    effects, mutants, righted = experiments.effects, experiments.mutants, dict[Proposal, int]()
    cures = [one for one in effects if effects[one].is_harmless_cure and _keeps_the_rule(one, experiments)]
    for candidate in [one for one in cures[:MOST_CURES] if one not in rejected]:
        with mutants.loaded(candidate):
            outcomes = [(trial, mutants.errors(trial)) for trial in experiments.samples]
            is_whole = not any(errors != frozenset() and mutants.bears_on(one) for one, errors in outcomes)
        changed = [errors == frozenset() for trial, errors in outcomes if errors != trial.errors]
        if sum(changed) >= _MOSTLY * len(changed):
            is_exact = all(changed) and experiments.call.is_local
            is_sure = _is_sure(candidate, experiments, is_complete=is_exact and is_whole)
            righted[Proposal(candidate, is_exact, is_sure)] = sum(changed)
    if not righted:
        return _first_step(experiments, rejected)
    best = [one for one in righted if righted[one] == max(righted.values())]
    # An edit that does no better than cutting its clause only disables it, as `and 1 not in row` would.
    best = [one for one in best if not any(other.candidate.cuts_clause_of(one.candidate) for other in best)]
    best.sort(key=lambda one: (-one.candidate.likelihood, one.candidate.growth))
    return max(best[:_MOST_EDITS], key=lambda one: _reach(one.candidate, experiments), default=None)


def _is_sure(cure: Candidate, experiments: Experiments, *, is_complete: bool) -> bool:
    """A state or a list of actions is seldom put right by luck. A yes or a no often is, so that needs more."""
    call, effects = experiments.call, experiments.effects
    if not cure.is_common or not call.is_local:
        return False
    if call.method in (MOVE, "legal_actions") and not isinstance(call.answer, str):
        return is_complete or cure in experiments.steps()
    rivals = (one for one in effects if one.line != cure.line and one.sort == "change")
    return is_complete and not (call.method in TURN and any(effects[one].merit >= 1 for one in rivals))


def _first_step(experiments: Experiments, rejected: Container[Candidate]) -> Proposal | None:
    """Where two slips spoil one answer, no edit rights it. One may still mend its share, and so show the other."""
    effects, steps = experiments.effects, [one for one in experiments.steps() if one not in rejected]
    if not (best := max(steps, key=lambda one: (effects[one].merit, one.likelihood), default=None)):
        return None
    is_sure = effects[best].is_harmless_cure and _is_sure(best, experiments, is_complete=False)
    return Proposal(best, is_exact=True, is_sure=is_sure)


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
