"""Going through a run's witnesses, to give each cause one finding and, where one holds, its edit."""

import dataclasses
import re
from collections import Counter
from contextlib import suppress
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from cwm.checks.knowledge import compare_knowledge
from cwm.compare.authority import walk
from cwm.contract.errors import CwmError
from cwm.contract.facts import facts_of
from cwm.contract.finding import Edit, Finding, Witness
from cwm.contract.terms import Scale
from cwm.contract.trail import Route
from cwm.contract.values import plain, spread
from cwm.explain import views
from cwm.explain.accounts import account
from cwm.explain.describe import describe
from cwm.explain.edits import Candidate
from cwm.explain.experiments import Experiments
from cwm.explain.limits import limit_behind
from cwm.explain.localise import Suspects, localise
from cwm.explain.mutants import Mutants
from cwm.explain.propose import Proposal, propose
from cwm.explain.shrink import realize, shrink
from cwm.explain.trials import LAST, Meter, Trial, Trials
from cwm.explain.verify import UNTRACED, Brief, Verified, again, in_turn, verify
from cwm.pairing.pair import Pair
from cwm.running.prices import Prices, round_count

#: The seconds of work after which no more edits are tried, and those that each edit found adds.
_WORK, _WORK_AN_EDIT = 12.0, 4.0
#: In seconds: the work of gathering trials for one cause.
_GATHERING = 0.4
#: The most causes that are looked for, searches that only find a known one again, and copies for one cause.
_MOST_SEARCHES, _MOST_IN_VAIN, _MOST_COPIES = 8, 2, 3
#: The witnesses of a copy that are added to the trials, and the wrong calls beside which more are made.
_LESSONS, _NEIGHBOURHOODS = 12, 6


class _Version:
    """The module with the edits so far, and the trials that have been put to it."""

    def __init__(self, pair: Pair, meter: Meter, edits: int = 0) -> None:
        self.pair, self.meter, self.edits = pair, meter, edits

    @cached_property
    def trials(self) -> Trials:
        assert self.pair.loaded_module.script
        return Trials(self.pair, self.pair.loaded_module.script, self.meter)

    @cached_property
    def mutants(self) -> Mutants:
        return Mutants(self.trials)

    def calls(self, witness: Witness, last: int = 1) -> list[Trial]:
        return self.trials.behind(witness, last) if self.pair.loaded_module.script else []

    def shows(self, witness: Witness) -> bool:
        message = witness.finding.message
        return any(one.finding.message == message for one in again(self.pair, witness, self.meter))


class _Case(NamedTuple):
    """A finding in the making. It has no suspects if no one call shows it."""

    witness: Witness
    suspects: Suspects | None = None
    edit: Edit | None = None
    #: The finding's account and cause, should its edit stand.
    told: tuple[str | None, int | None] = (None, None)

    @property
    def finding(self) -> Finding:
        return self.witness.finding

    def blames(self, line: int) -> bool:
        return self.edit.line == line if self.edit else line in self.finding.lines[:2]


class _Cure(NamedTuple):
    proposal: Proposal
    verified: Verified


class _Outcome(NamedTuple):
    cases: list[_Case]
    #: Whether nothing is found wrong with the module once their edits are made.
    is_clear: bool


class Inquiry:
    """Takes witnesses one at a time. Once an edit has mended one, it goes on with the edited copy."""

    def __init__(self, pair: Pair, groups: list[list[Witness]], brief: Brief, *, confirms: bool) -> None:
        """`confirms` says whether there is a game against which an edited copy can be checked."""
        self._brief, self._confirms = brief, confirms
        self._meter = Meter(Prices(pair.settings, brief.survey).interpreted_step / 2)
        self._original, witnesses = _Version(pair, self._meter), in_turn(groups)
        self._traced = [one for one in witnesses if one.finding.kind not in UNTRACED]
        self._untraced = [one for one in witnesses if one.finding.kind in UNTRACED]
        #: By shape of witness, the searches for a cause; and how many found only a known one.
        self._searched, self._in_vain = Counter[object](), 0
        self._shrinks = 0

    def findings(self, shrinks: int) -> list[Witness]:
        self._shrinks = shrinks
        cases, is_clear = self._go_through(self._original, self._traced, [])
        for case in cases:
            finding = case.finding
            finding.edit, finding.clears = case.edit, is_clear
            if case.edit:
                finding.account, finding.cause = case.told
                finding.lines = list(dict.fromkeys([case.edit.line, *finding.lines]))
        return [case.witness for case in cases]

    def _effort(self, version: _Version) -> float:
        """0 once the work is spent."""
        effort = self._brief.seconds / _WORK
        return effort * (self._meter.spent < (_WORK + _WORK_AN_EDIT * version.edits) * effort)

    def _go_through(self, version: _Version, witnesses: list[Witness], unmended: list[_Case]) -> _Outcome:
        """The findings of one version of the module, beginning with those that earlier versions left unmended."""
        waiting, unmended = list(witnesses), list(unmended)
        while waiting and self._searched.total() < _MOST_SEARCHES:
            met = min(waiting, key=lambda one: (one.behind, self._searched[_shape(one)]))
            waiting.remove(met)
            if not self._is_news(version, met, unmended):
                continue
            self._searched[_shape(met)] += 1
            witness = self._shortened(version, met, waiting, unmended)
            case, cure = self._look_into(version, witness, waiting, unmended)
            if cure:
                return self._go_on_with(cure, version, case, unmended)
            if any(_overlap(case.finding, other.finding) for other in unmended):
                self._in_vain += 1
            else:
                unmended.append(case)
                waiting.append(met)  # it may have a second cause
        cases = [*unmended, *self._untraced_cases(version)]
        return _Outcome(cases, not (cases or witnesses))

    def _is_news(self, version: _Version, witness: Witness, unmended: list[_Case]) -> bool:
        is_known = any(case.witness.sort == witness.sort for case in unmended)
        if is_known and (self._in_vain >= _MOST_IN_VAIN or not self._effort(version)):
            return False
        calls = version.calls(witness)
        return any(not _is_explained(version, call, unmended) for call in calls) if calls else not is_known

    def _shortened(
        self, version: _Version, met: Witness, waiting: list[Witness], unmended: list[_Case]
    ) -> Witness:
        """A short witness of the same sort, unless shrinking slips to a cause that is known."""
        real = realize(version.pair, met)
        witness = shrink(version.pair, real, self._shrinks)
        if witness is not real and unmended and not self._is_news(version, witness, unmended):
            witness = real
        checks = (check for one in (met, *waiting) if one.sort == met.sort for check in one.finding.checks)
        waiting += [real] * (witness is not real)
        return Witness(
            witness.route, replace(witness.finding, checks=list(dict.fromkeys(checks))), witness.behind
        )

    def _look_into(
        self, version: _Version, witness: Witness, waiting: list[Witness], unmended: list[_Case]
    ) -> tuple[_Case, _Cure | None]:
        """The three steps, for one witness."""
        finding, calls = witness.finding, version.calls(witness, LAST)
        finding.revealed = version is not self._original and not self._original.shows(witness)
        if not calls:
            describe(version.pair, witness)
            return _Case(witness), None
        call = next((one for one in calls if not _is_explained(version, one, unmended)), calls[0])
        self._gather(version, call, waiting)
        limit = limit_behind(version.trials, call)
        hints = [(limit.own, limit.moves)] if limit else []
        experiments = Experiments(
            version.trials, version.mutants, call, _unexplained(version, call, unmended), hints
        )
        experiments.run(self._effort(version))
        cure = self._cure(version, experiments, witness, waiting, unmended)
        suspects = localise(experiments, finding.lines if call.answer == finding.kind else [])
        finding.lines, finding.account = suspects.lines, account(experiments, limit, has_edit=False)
        finding.cause = None if version.pair.same_layout or isinstance(call.answer, str) else suspects.move()
        if call.method == "returns" and not cure:
            finding.lines = list(dict.fromkeys([*finding.lines[:1], *self._scaling(version), *finding.lines]))
        describe(version.pair, witness)
        if not cure:
            return _Case(witness, suspects), None
        parting = (
            finding.cause if call.is_local else _parting(version.pair, cure.verified.copy, witness.route)
        )
        told = account(experiments, limit, has_edit=True), parting
        return _Case(witness, suspects, cure.proposal.candidate.edit, told), cure

    def _scaling(self, version: _Version) -> list[int]:
        """Where a fitted scale leaves some payoffs wrong, it may be the slip. This line makes it."""
        terms = version.pair.terms
        if terms.scale == Scale() or not terms.is_fitted("scale"):
            return []
        unscaled = _Version(
            dataclasses.replace(version.pair, terms=replace(terms, scale=Scale())), self._meter
        )
        for game in facts_of(version.pair.game).samples[:_LESSONS]:
            unscaled.trials.add(game.route, 1)
        for call in (one for one in unscaled.trials if one.errors and one.method == "returns"):
            experiments = Experiments(unscaled.trials, unscaled.mutants, call, unscaled.trials, [])
            experiments.run(self._effort(version))
            return localise(experiments, []).lines[:1]
        return []

    def _gather(self, version: _Version, call: Trial, others: list[Witness]) -> None:
        """Add trials beside a wrong call, at other witnesses and in random games."""
        trials, stop = version.trials, call.stop
        limit = self._meter.spent + _GATHERING * self._effort(version)
        for near in filter(None, (stop if call.action is not None else None, stop.before)):
            trials.add_siblings(near)
        for witness, game in zip_longest(others, facts_of(version.pair.game).samples):
            if witness:
                trials.add(witness.route, 3)
            if game:
                trials.add(game.route)
            if self._meter.spent > limit:
                break
        for like in spread([one for one in trials if one.is_like(call)], _NEIGHBOURHOODS):
            if self._meter.spent < limit + _GATHERING * self._effort(version):
                trials.add_siblings(like.stop if like.action is not None else like.stop.before or like.stop)

    def _cure(
        self,
        version: _Version,
        experiments: Experiments,
        fault: Witness,
        waiting: list[Witness],
        unmended: list[_Case],
    ) -> _Cure | None:
        """Propose and verify. What is still wrong in a copy is added to the trials, and may favour another edit."""
        rejected, others = set[Candidate](), [*waiting, *(case.witness for case in unmended), *self._untraced]
        proposal = propose(experiments, rejected) if self._confirms else None
        while proposal and self._effort(version) and len(rejected) < _MOST_COPIES:
            result = verify(version.pair, proposal, fault, others, self._brief, self._meter)
            rejected.add(proposal.candidate)
            if result.witnesses:
                for witness in spread(result.witnesses, _LESSONS):
                    version.trials.add(witness.route, 3)
                experiments.reconsider(_unexplained(version, experiments.call, unmended))
                experiments.run(self._effort(version))
            if isinstance(result, Verified):
                best = propose(experiments, rejected - {proposal.candidate}) if result.witnesses else proposal
                if best and best.candidate == proposal.candidate:
                    return _Cure(best, result)
            proposal = propose(experiments, rejected)
        return None

    def _go_on_with(self, cure: _Cure, version: _Version, case: _Case, unmended: list[_Case]) -> _Outcome:
        """Go through what is left in an edited copy. That tells whether the edit stands."""
        copy, edit = (
            _Version(cure.verified.copy, self._meter, version.edits + 1),
            cure.proposal.candidate.edit,
        )
        standing = [other for other in unmended if copy.shows(other.witness)]  # the rest had the same cause
        cases, is_clear = self._go_through(copy, cure.verified.witnesses, standing)
        earlier = [one for one in cases if any(one.witness is other.witness for other in standing)]
        later = [one for one in cases if all(one is not other for other in earlier)]
        halves = [one for one in later if one.blames(edit.line)]
        if is_clear:
            for half in halves:
                assert half.edit
                case = case._replace(edit=Edit(edit.line, edit.old, half.edit.new))
            mended = [case] * (case.edit is not None and case.edit.new != edit.old)
            return _Outcome(
                [*mended, *(one for one in later if all(one is not half for half in halves))], is_clear=True
            )
        if cure.proposal.is_exact and not halves:
            return _Outcome([*earlier, case, *later], is_clear=False)

        def stands_alone(other: _Case) -> bool:
            if other.finding.revealed or _overlap(case.finding, other.finding):
                return False
            is_local = bool(other.suspects and other.suspects.call.is_local)
            return (
                is_local or bool(other.edit) or _parting(version.pair, copy.pair, other.witness.route) is None
            )

        traced = [one for one in (case, *filter(stands_alone, later)) if one.finding.kind not in UNTRACED]
        if any(_overlap(case.finding, other.finding) for other in unmended):
            del traced[0]
        unedited = [one._replace(edit=None) for one in traced]
        return _Outcome([*unmended, *unedited, *self._untraced_cases(version)], is_clear=False)

    def _untraced_cases(self, version: _Version) -> list[_Case]:
        witnesses = {one.sort: one for one in self._untraced_in(version)[::-1]}.values()
        for witness in witnesses:
            if witness.finding.reason in views.REASONS and version.pair.loaded_module.script:
                lines = views.view_lines(
                    version.trials, version.mutants, witness, self._brief.seconds / _WORK
                )
                witness.finding.lines = lines or witness.finding.lines
            describe(version.pair, witness)
        return list(map(_Case, witnesses))

    def _untraced_in(self, version: _Version) -> list[Witness]:
        """What the players know is compared again in an edited copy, since an edit may bear on it."""
        survey, untraced = self._brief.survey, self._untraced
        others = [one for one in untraced if one.finding.kind != "knowledge"]
        if version is self._original or not (
            survey.compares_knowledge and (survey.hidden or others != untraced)
        ):
            return untraced
        seconds = self._brief.seconds / _WORK * (1 if others == untraced else 4)
        count = round_count(seconds / (8 * self._meter.step), 100, 20_000)
        found = compare_knowledge(version.pair, count * (survey.histories <= 2 * count), count).witnesses
        sorts = {one.sort for one in untraced}
        for witness in found:
            witness.finding.checks, witness.finding.revealed = ["hunt"], witness.sort not in sorts
        return others + [one for one in found if one.finding.kind == "knowledge"]


def _is_explained(version: _Version, call: Trial, cases: list[_Case]) -> bool:
    return any(case.suspects and case.suspects.explain(call, version.mutants) for case in cases)


def _unexplained(version: _Version, call: Trial, cases: list[_Case]) -> list[Trial]:
    """The trials, without those that are wrong as a call is but run the likeliest line of another finding."""
    blamed = (
        {start for case in cases if case.suspects for start in case.suspects.starts} - call.lines - call.way
    )
    return [one for one in version.trials if not (one.is_like(call) and blamed & one.lines)]


def _shape(witness: Witness) -> object:
    """What a witness says, without its particulars."""
    return witness.sort, re.sub(r"\[.*?[\]…]|\d", "", witness.finding.message)


def _overlap(one: Finding, other: Finding) -> bool:
    """Whether the likeliest line of either is among those shown for the other."""
    return any(set(first.lines[:1]) & set(second.lines[:3]) for first, second in ((one, other), (other, one)))


def _parting(pair: Pair, mended: Pair, route: Route) -> int | None:
    """The first move after which a module's state is not that of its mended copy."""
    with suppress(CwmError):
        for wrong, right in zip(walk(pair, route), walk(mended, route), strict=False):
            if not pair.same_layout and plain(wrong.mine.state) != plain(right.mine.state):
                return wrong.mine.depth
    return None
