"""Going through a run's witnesses, to give each cause one finding and, where one holds, its edit."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from cwm.checks.knowledge import compare_knowledge
from cwm.contract.finding import Edit, Finding, Witness
from cwm.explain import views
from cwm.explain.describe import describe
from cwm.explain.diagnosis import WORK, Cure, Diagnosis, Version, diagnose
from cwm.explain.localise import Suspects
from cwm.explain.shrink import realize, shrink
from cwm.explain.trials import TURN, Meter
from cwm.explain.verify import UNTRACED, Brief, in_turn
from cwm.pairing.pair import Pair
from cwm.running.prices import Prices, round_count

#: The most causes that are looked for, and searches that only find a known one again.
_MOST_SEARCHES, _MOST_IN_VAIN = 8, 2


@dataclass(frozen=True, eq=False)
class _Case:
    """A finding in the making. It has no diagnosis if no one call shows it."""

    witness: Witness
    diagnosis: Diagnosis | None = None
    #: The edit that is shown with it.
    edit: Edit | None = None

    @property
    def finding(self) -> Finding:
        told = self.diagnosis and (self.diagnosis.if_cured if self.edit else self.diagnosis.otherwise)
        return replace(self.witness.finding, edit=self.edit, **told._asdict() if told else {})

    def with_edit(self, edit: Edit | None) -> "_Case":
        return _Case(self.witness, self.diagnosis, edit)

    def also_blaming(self, other: "_Case") -> "_Case":
        """With another's likeliest line in second place."""
        assert self.diagnosis
        told = self.diagnosis.otherwise
        lines = list(dict.fromkeys([*told.lines[:1], *other.finding.lines[:1], *told.lines]))
        return _Case(self.witness, self.diagnosis._replace(otherwise=told._replace(lines=lines)))

    def blames(self, line: int) -> bool:
        return self.edit.line == line if self.edit else line in self.finding.lines[:1]

    def overlaps(self, other: "_Case") -> bool:
        """Whether the likeliest line of either is among those shown for the other."""
        mine, theirs = self.finding.lines, other.finding.lines
        return bool({*mine[:1]} & {*theirs[:3]} or {*theirs[:1]} & {*mine[:3]})


class _Outcome(NamedTuple):
    cases: list[_Case]
    #: Whether nothing is found wrong with the module once their edits are made.
    is_clear: bool


class Inquiry:
    """Takes witnesses one at a time. Once an edit has mended one, it goes on with the edited copy."""

    def __init__(self, pair: Pair, groups: list[list[Witness]], brief: Brief, shrinks: int) -> None:
        """`shrinks` are the positions that may go into shortening each witness."""
        self._original = Version(pair, brief, Meter(Prices(pair.settings, brief.survey).interpreted_step / 2))
        self._shrinks, witnesses = shrinks, in_turn(groups)
        self._traced = [one for one in witnesses if one.finding.kind not in UNTRACED]
        self._untraced = [one for one in witnesses if one.finding.kind in UNTRACED]
        #: By shape of witness, the searches for a cause; and how many found only a known one.
        self._searched, self._in_vain = Counter[object](), 0

    def findings(self) -> list[Witness]:
        cases, is_clear = self._go_through(self._original, self._traced, [])
        return [replace(case.witness, finding=replace(case.finding, clears=is_clear)) for case in cases]

    def _go_through(self, version: Version, witnesses: list[Witness], unmended: list[_Case]) -> _Outcome:
        """The findings of one version of the module, beginning with those that earlier versions left unmended."""
        waiting, unmended = list(witnesses), list(unmended)
        while waiting and self._searched.total() < _MOST_SEARCHES:
            met = min(
                waiting, key=lambda one: (one.behind, self._searched[_shape(one)], _is_of_turn(version, one))
            )
            waiting.remove(met)
            if not self._is_news(version, met, unmended):
                continue
            self._searched[_shape(met)] += 1
            waiting.append(met := realize(version.pair, met))  # it may have a second cause
            case = self._look_into(version, met, waiting, unmended)
            if case.diagnosis and case.diagnosis.cure:
                return self._go_on_with(case.diagnosis.cure, version, case, unmended)
            if any(map(case.overlaps, unmended)):
                self._in_vain += 1
                waiting.remove(met)
            else:
                unmended.append(case)
        cases = [*unmended, *self._untraced_cases(version)]
        return _Outcome(cases, is_clear=not (cases or witnesses))

    def _is_news(self, version: Version, witness: Witness, unmended: list[_Case]) -> bool:
        """Whether a witness may have a cause that no finding has yet."""
        is_known = any(case.witness.sort == witness.sort for case in unmended)
        if is_known and (self._in_vain >= _MOST_IN_VAIN or not version.effort):
            return False
        calls, known = version.calls(witness), _suspects(unmended)
        return not all(version.is_explained(call, known) for call in calls) if calls else not is_known

    def _look_into(
        self, version: Version, met: Witness, waiting: list[Witness], unmended: list[_Case]
    ) -> _Case:
        short = shrink(version.pair, met, self._shrinks)
        if unmended and not self._is_news(version, short, unmended):  # shrinking has slipped to a known cause
            short = met
        checks = [check for one in waiting if one.sort == met.sort for check in one.finding.checks]
        revealed = version is not self._original and not self._original.shows(short)
        finding = replace(short.finding, checks=list(dict.fromkeys(checks)), revealed=revealed)
        witness, others = replace(short, finding=finding), [*waiting, *(one.witness for one in unmended)]
        diagnosis = diagnose(version, witness, [*others, *self._untraced], _suspects(unmended))
        describe(version.pair, witness)
        return _Case(witness, diagnosis)

    def _go_on_with(self, cure: Cure, version: Version, case: _Case, unmended: list[_Case]) -> _Outcome:
        """Go through what is left in an edited copy. That tells whether the edit may be shown."""
        edit, standing = cure.edit, [one for one in unmended if cure.copy.shows(one.witness)]
        cases, is_clear = self._go_through(cure.copy, cure.left, standing)
        later = [one for one in cases if one not in standing]
        halves = [one for one in later if one.blames(edit.line)]
        if is_clear:  # a line that is edited twice gets one edit, or none if the second undoes the first
            edit = replace(edit, new=halves[-1].edit.new) if halves and halves[-1].edit else edit
            first = [case.with_edit(edit)] if edit.new != edit.old else []
            return _Outcome([*first, *(one for one in later if one not in halves)], is_clear=True)
        if cure.is_sure and not halves:
            return _Outcome([*standing, case.with_edit(edit), *later], is_clear=False)
        others = filter(None, (_without_edit(one, case, version, cure.copy) for one in later))
        own = [] if any(map(case.overlaps, unmended)) else [case]
        cases = [*unmended, *_joined([*own, *others]), *self._untraced_cases(version)]
        return _Outcome(cases, is_clear=False)

    def _untraced_cases(self, version: Version) -> list[_Case]:
        witnesses = {one.sort: one for one in self._untraced_in(version)[::-1]}.values()
        for witness in witnesses:
            if witness.finding.reason in views.REASONS and version.pair.loaded_module.script:
                lines = views.view_lines(
                    version.trials, version.mutants, witness, version.brief.seconds / WORK
                )
                witness.finding.lines = lines or witness.finding.lines
            describe(version.pair, witness)
        return list(map(_Case, witnesses))

    def _untraced_in(self, version: Version) -> list[Witness]:
        """What the players know is compared again in an edited copy, since an edit may bear on it."""
        survey, untraced = version.brief.survey, self._untraced
        others = [one for one in untraced if one.finding.kind != "knowledge"]
        was_wrong = others != untraced
        if version is self._original or not (survey.compares_knowledge and (survey.hidden or was_wrong)):
            return untraced
        seconds = version.brief.seconds / WORK * (4 if was_wrong else 1)
        count = round_count(seconds / (8 * version.meter.step), 100, 20_000)
        found = compare_knowledge(version.pair, count * (survey.histories <= 2 * count), count).witnesses
        sorts = {one.sort for one in untraced}
        for witness in found:
            witness.finding.checks, witness.finding.revealed = ["hunt"], witness.sort not in sorts
        return others + [one for one in found if one.finding.kind == "knowledge"]


def _suspects(cases: list[_Case]) -> list[Suspects]:
    return [case.diagnosis.suspects for case in cases if case.diagnosis]


def _without_edit(case: _Case, withdrawn: _Case, version: Version, copy: Version) -> _Case | None:
    """A finding that was made in an edited copy, if it holds without that edit and has a cause of its own."""
    witness, diagnosis = case.witness, case.diagnosis
    is_local = bool(diagnosis and diagnosis.suspects.call.is_local)
    is_clear_cut = case.edit or (is_local and not _is_of_turn(version, withdrawn.witness))
    is_same = any(map(case.blames, withdrawn.finding.lines[:1])) if is_clear_cut else case.overlaps(withdrawn)
    if witness.finding.kind in UNTRACED or is_same:
        return None
    if not (is_local or case.edit or version.parting(copy, witness.route) is None):
        return None
    if not witness.finding.revealed:
        return case.with_edit(None)
    if not (diagnosis and is_local and (own := version.own_form(witness))):
        return None
    own.finding.revealed = bool(version.edited)
    describe(version.pair, own)
    return _Case(own, diagnosis._replace(otherwise=diagnosis.otherwise._replace(cause=None, account=None)))


def _joined(cases: list[_Case]) -> list[_Case]:
    """Two causes of the very same wrong answer make one finding, with the line of each."""
    kept = dict[object, _Case]()
    for case in cases:
        answer = case.witness.sort, case.witness.finding.message
        kept[answer] = kept[answer].also_blaming(case) if answer in kept else case
    return list(kept.values())


def _is_of_turn(version: Version, witness: Witness) -> bool:
    """Many edits turn a yes into a no, so such a witness waits for those whose answers tell more."""
    return witness.finding.function in map(version.pair.module.function_name, TURN)


def _shape(witness: Witness) -> object:
    """What a witness says, without its particulars."""
    return witness.sort, re.sub(r"\[.*?[\]…]|\d", "", witness.finding.message)
