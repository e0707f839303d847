"""One witness, taken through the three steps: localise, propose, verify."""

import dataclasses
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from cwm.compare.authority import walk
from cwm.contract.errors import CwmError
from cwm.contract.facts import facts_of
from cwm.contract.finding import Edit, Witness
from cwm.contract.terms import Scale
from cwm.contract.trail import Route
from cwm.contract.values import plain, spread
from cwm.explain.accounts import account
from cwm.explain.edits import Candidate
from cwm.explain.experiments import Experiments
from cwm.explain.limits import home_of_limit, limit_behind
from cwm.explain.localise import Suspects, localise
from cwm.explain.mutants import Mutants
from cwm.explain.propose import propose
from cwm.explain.trials import LAST, START, Meter, Trial, Trials
from cwm.explain.verify import UNTRACED, Brief, Verified, again, verify
from cwm.pairing.pair import Pair

#: The seconds of work after which no more edits are tried, and those that each edit found adds.
WORK, _WORK_AN_EDIT = 12.0, 4.0
#: In seconds: the work of gathering trials for one cause.
_GATHERING = 0.4
#: The most copies that are verified for one cause.
_MOST_COPIES = 3
#: The witnesses of a copy that are added to the trials, and the wrong calls beside which more are made.
_LESSONS, _NEIGHBOURHOODS = 8, 6


@dataclass
class Version:
    """The module with the edits so far, and the trials that have been put to it."""

    pair: Pair
    brief: Brief
    meter: Meter
    #: The line of each edit.
    edited: tuple[int, ...] = ()

    @property
    def effort(self) -> float:
        """The share of the usual work that each search may have. It is 0 once the work is spent."""
        effort = self.brief.seconds / WORK
        return effort if self.meter.spent < (WORK + _WORK_AN_EDIT * len(self.edited)) * effort else 0

    @cached_property
    def trials(self) -> Trials:
        assert self.pair.loaded_module.script
        return Trials(self.pair, self.pair.loaded_module.script, self.meter)

    @cached_property
    def mutants(self) -> Mutants:
        return Mutants(self.trials)

    def calls(self, witness: Witness, last: int = 1) -> list[Trial]:
        """The wrong calls that bring a witness about."""
        return self.trials.behind(witness, last) if self.pair.loaded_module.script else []

    def is_explained(self, call: Trial, known: list[Suspects]) -> bool:
        """Once the work is spent, a second cause could not be told from the first, so likeness is enough."""
        is_alike = any(call.is_like(suspects.call) and suspects.starts & call.lines for suspects in known)
        return (is_alike and not self.effort) or any(one.explain(call, self.mutants) for one in known)

    def own_form(self, witness: Witness) -> Witness | None:
        """Its own fault of a witness's sort, on that route."""
        return next(iter(again(self.pair, witness, self.meter)), None)

    def shows(self, witness: Witness) -> bool:
        message = witness.finding.message
        return any(one.finding.message == message for one in again(self.pair, witness, self.meter))

    def parting(self, other: "Version", route: Route) -> int | None:
        """The first move after which its state is not that of another version."""
        with suppress(CwmError):
            for mine, theirs in zip(walk(self.pair, route), walk(other.pair, route), strict=False):
                if not self.pair.same_layout and plain(mine.mine.state) != plain(theirs.mine.state):
                    return mine.mine.depth
        return None


class Cure(NamedTuple):
    edit: Edit
    #: Whether it may be shown although the copy has other faults.
    is_sure: bool
    copy: Version
    #: What is still wrong with the copy.
    left: list[Witness]


class Explanation(NamedTuple):
    """Some fields of a finding."""

    lines: list[int]
    cause: int | None
    account: str | None


class Diagnosis(NamedTuple):
    suspects: Suspects
    cure: Cure | None
    #: What the finding says if the cure is shown, and if it is not.
    if_cured: Explanation
    otherwise: Explanation


def diagnose(
    version: Version, witness: Witness, others: list[Witness], known: list[Suspects]
) -> Diagnosis | None:
    """None if no one call shows the fault. `known` are the suspects of the findings that no edit has mended."""
    pair, finding = version.pair, witness.finding
    if not (calls := version.calls(witness, LAST)):
        return None
    call = next((one for one in calls if not version.is_explained(one, known)), calls[0])
    _gather(version, call, others)
    limit = limit_behind(version.trials, call)
    hints = [(limit.own, limit.moves)] if limit else []
    experiments = Experiments(
        version.trials, version.mutants, call, _unexplained(version, call, known), hints
    )
    experiments.run(version.effort)
    can_verify = not (pair.alone or pair.source.records)
    cure = _cure(version, experiments, witness, others, known) if can_verify else None

    stopped_there = call.answer == finding.kind or (call.action is None and call.method != START)
    suspects = localise(experiments, stopped_at=finding.lines if stopped_there else [], edited=version.edited)
    lines, cause = (
        suspects.lines,
        None if pair.same_layout or isinstance(call.answer, str) else suspects.move(),
    )
    if call.method == "returns" and not cure:
        lines = list(dict.fromkeys([*lines[:1], *_line_of_scale(version), *lines]))
    if limit and not limit.own and not cure:
        lines = list(dict.fromkeys([*home_of_limit(version.trials, call)[:2], *lines]))
    uncured = Explanation(lines, cause, account(experiments, limit, has_edit=False))
    if not cure:
        return Diagnosis(suspects, None, uncured, uncured)
    cured = Explanation(
        list(dict.fromkeys([cure.edit.line, *lines])),
        cause if call.is_local else version.parting(cure.copy, witness.route),
        account(experiments, limit, has_edit=True),
    )
    return Diagnosis(suspects, cure, cured, uncured)


def _gather(version: Version, call: Trial, witnesses: list[Witness]) -> None:
    """Add trials beside a wrong call, at other witnesses, in random games, and beside the like calls in those."""
    trials, meter, stop, share = version.trials, version.meter, call.stop, _GATHERING * version.effort
    limit = meter.spent + share
    for near in filter(None, (stop if call.action is not None else None, stop.before)):
        trials.add_siblings(near)
    for witness, game in zip_longest(witnesses, facts_of(version.pair.game).samples):
        if witness and witness.finding.kind not in UNTRACED:
            trials.add(witness.route, 3)
        if game:
            trials.add(game.route)
        if meter.spent > limit:
            break
    for like in spread([one for one in trials if one.is_like(call)], _NEIGHBOURHOODS):
        if meter.spent < limit + share:
            trials.add_siblings(like.stop if like.action is not None else like.stop.before or like.stop)


def _unexplained(version: Version, call: Trial, known: list[Suspects]) -> list[Trial]:
    """The trials, without those that are wrong as a call is but run the likeliest line of another finding."""
    blamed = {start for suspects in known for start in suspects.starts} - call.lines - call.way
    return [one for one in version.trials if not (one.is_like(call) and blamed & one.lines)]


def _cure(
    version: Version, experiments: Experiments, fault: Witness, others: list[Witness], known: list[Suspects]
) -> Cure | None:
    """Propose and verify. What is still wrong in a copy is added to the trials, and may favour another edit."""
    rejected = set[Candidate]()
    proposal = propose(experiments, rejected)
    # The first is verified even if finding it took the last of the work.
    while proposal and (version.effort or not rejected) and len(rejected) < _MOST_COPIES:
        result = verify(version.pair, proposal, fault, others, version.brief, version.meter)
        if result.witnesses:
            for witness in (*result.witnesses[:_LESSONS], *spread(result.witnesses[_LESSONS:], _LESSONS)):
                version.trials.add(witness.route, 3)
            experiments.reconsider(_unexplained(version, experiments.call, known))
            experiments.run(version.effort)
        if isinstance(result, Verified):
            best = propose(experiments, rejected) if result.witnesses else proposal
            if best and best.candidate == proposal.candidate:
                edited = *version.edited, best.candidate.line
                copy = Version(result.copy, version.brief, version.meter, edited)
                return Cure(best.candidate.edit, best.is_sure, copy, result.witnesses)
        rejected.add(proposal.candidate)
        proposal = propose(experiments, rejected)
    return None


def _line_of_scale(version: Version) -> list[int]:
    """Where a fitted scale leaves some payoffs wrong, that scale may be the slip. This is the line that makes it."""
    terms = version.pair.terms
    if terms.scale == Scale() or not terms.is_fitted("scale"):
        return []
    pair = dataclasses.replace(version.pair, terms=replace(terms, scale=Scale()))
    unscaled = dataclasses.replace(version, pair=pair)
    for game in facts_of(pair.game).samples[:_LESSONS]:
        unscaled.trials.add(game.route, 1)
    if not (call := next((one for one in unscaled.trials if one.errors and one.method == "returns"), None)):
        return []
    experiments = Experiments(unscaled.trials, unscaled.mutants, call, unscaled.trials, [])
    experiments.run(version.effort)
    return localise(experiments, stopped_at=[], edited=version.edited).lines[:1]
