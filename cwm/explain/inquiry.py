"""Going through a run's witnesses, to give each cause one finding and, where one holds, its edit."""

import re
from collections import Counter
from contextlib import suppress

from cwm.checks.knowledge import compare_knowledge
from cwm.compare.authority import examine, examine_end, walk
from cwm.contract.errors import CwmError
from cwm.contract.facts import facts_of
from cwm.contract.finding import Edit, Finding, Witness
from cwm.contract.rules import Rules
from cwm.contract.trail import Route
from cwm.contract.values import plain
from cwm.explain.causes import Cause
from cwm.explain.copies import Brief, in_turn, with_edit
from cwm.explain.describe import describe
from cwm.explain.shrink import realize, shrink
from cwm.explain.trials import Meter, Trials
from cwm.pairing.pair import Pair
from cwm.running.prices import Prices, round_count

#: The kinds of fault that no one question shows.
_UNTRACED = ("endless", "nondeterministic", "knowledge")
#: The seconds of work after which no more edits are tried, and those that each edit found adds.
_WORK, _WORK_AN_EDIT = 12.0, 4.0
#: The most causes that are looked for, searches that only find a known one again, and copies for one cause.
_MOST_SEARCHES, _MOST_IN_VAIN, _MOST_COPIES = 8, 2, 3
_FEW_GAMES = 6


class Inquiry:
    """Takes witnesses one at a time. Once an edit has mended one, it goes on with the edited copy."""

    def __init__(self, pair: Pair, groups: list[list[Witness]], brief: Brief, *, confirms: bool) -> None:
        """`confirms` says whether there is a game against which an edited copy can be checked."""
        self._original = self._pair = pair
        self._brief, self._confirms = brief, confirms
        self._effort = brief.seconds / _WORK
        self._meter = Meter(Prices(pair.settings, brief.survey).interpreted_step / 2)
        witnesses = in_turn(groups)
        self._waiting = [one for one in witnesses if one.finding.kind not in _UNTRACED]
        self._untraced = [one for one in witnesses if one.finding.kind in _UNTRACED]
        self._found: list[Witness] = []
        #: Those of them that no edit mends.
        self._unmended: list[tuple[Witness, Cause | None]] = []
        #: The findings whose edits stand only if the last copy is clear: if nothing is found wrong with it.
        self._doubted: list[Finding] = []
        self._is_clear = False

    def findings(self, shrinks: int) -> list[Witness]:
        searched, in_vain = Counter[object](), 0
        while self._waiting and searched.total() < _MOST_SEARCHES:
            witness = min(self._waiting, key=lambda one: (one.behind, searched[_shape(one)]))
            self._waiting.remove(witness)
            known = any(other.sort == witness.sort for other, _ in self._unmended)
            is_spent = in_vain >= _MOST_IN_VAIN or not self._has_time
            if known and is_spent:
                continue
            causes = [cause for _, cause in self._unmended if cause]
            spoilers = {start for cause in causes for start in cause.spoilers(witness)}
            explained = any(cause.explains(witness) for cause in causes) if causes else known
            if not explained and not (spoilers and is_spent):
                searched[_shape(witness)] += 1
                in_vain += not self._look_into(witness, 0 if known or spoilers else shrinks, spoilers)
        untraced = self._untraced_now() if self._is_clear or not self._doubted else []
        if self._doubted and (not self._is_clear or any(one.finding.kind == "knowledge" for one in untraced)):
            self._withdraw()
            untraced = self._untraced
        for witness in {one.sort: one for one in untraced[::-1]}.values():
            describe(self._pair, witness)
            self._found.append(witness)
        clears = self._is_clear and all(one.finding.edit for one in self._found)
        for witness in self._found:
            witness.finding.clears = clears
        return self._found

    @property
    def _has_time(self) -> bool:
        edits = sum(bool(one.finding.edit) for one in self._found)
        return self._meter.spent < (_WORK + _WORK_AN_EDIT * edits) * self._effort

    def _look_into(self, met: Witness, shrinks: int, spoilers: set[int]) -> bool:
        """Give a witness a finding, unless its cause has one. Behind `spoilers` it needs evidence of its own."""
        pair, script = self._pair, self._pair.loaded_module.script
        checks = [one.finding.checks for one in (met, *self._waiting) if one.sort == met.sort]
        real = realize(pair, met)
        witness = shrink(pair, real, shrinks)
        self._waiting += [real] * (witness is not real)  # shrinking may slip to another cause
        finding, effort = witness.finding, self._effort * self._has_time
        finding.checks = list(dict.fromkeys(check for some in checks for check in some))
        cause = (
            Cause.of(Trials(pair, script, self._meter), witness, self._waiting, effort) if script else None
        )
        if cause:
            self._mend(witness, cause)
            edited = [finding.edit.line] if finding.edit else []
            is_mended = bool(edited) and finding not in self._doubted
            finding.lines = cause.suspects(edited + finding.lines, is_mended=is_mended)
            if finding.lines and not edited:
                finding.cause = cause.move(finding.lines[0])
        finding.revealed = pair is not self._original and not self._shows(self._original, witness)
        describe(pair, witness)
        if self._amends_an_edit(finding):
            return True
        if not finding.edit:
            if (spoilers and not (cause and cause.is_evident(spoilers))) or any(
                _overlap(finding, other.finding) for other, _ in self._unmended
            ):
                return False
            self._unmended.append((witness, cause))
        self._found.append(witness)
        return True

    def _mend(self, witness: Witness, cause: Cause) -> None:
        """Look for an edit with which a fault is gone, and go on with that copy."""
        kinds = {one.finding.kind for one in self._untraced}
        for _ in range(_MOST_COPIES * self._confirms):
            if not self._has_time or not (candidate := cause.edit()):
                return
            with suppress(CwmError):
                copy, fresh = with_edit(self._pair, candidate.edit, self._brief, self._meter)
                routes = {(one.route, one.sort) for one in fresh}
                old = [one for one in self._waiting if (one.route, one.sort) not in routes]
                left = fresh + [now for one in old for now in self._again(copy, one)]
                traced = [one for one in left if one.finding.kind not in _UNTRACED]
                altered = [one for one in traced if not self._shows(self._pair, one)]
                if altered:
                    cause.learn(altered)
                    if cause.edit() != candidate:
                        continue
                new = {one.finding.kind for one in left}.intersection(_UNTRACED) - kinds
                reopens = _closes(self._pair.module) and not _closes(copy.module)
                if not new and not reopens and not self._again(copy, witness):
                    witness.finding.cause = _parting(self._pair, copy, witness.route)
                    if self._is_in_doubt(candidate.edit, witness, altered, traced):
                        self._doubted.append(witness.finding)
                    self._waiting, self._is_clear = sorted(traced, key=altered.__contains__), not left
                    witness.finding.edit = candidate.edit
                    self._go_on_with(copy)
                    return
            cause.reject(candidate)

    def _is_in_doubt(self, edit: Edit, mended: Witness, altered: list[Witness], left: list[Witness]) -> bool:
        """Whether the witnesses left in a copy may be of the same fault, or of the edit's making.

        `altered` are those of them that the module does not show.
        """

        def was_wrong(route: Route) -> bool:
            self._meter.count(6 * len(route.steps))
            return examine(self._pair, route) is not None

        if altered and edit.new.strip() == "pass":  # which ends many a fault, and its rule too
            return True
        alike = [
            one for one in (altered if mended.finding.cause is None else left) if one.sort == mended.sort
        ]
        if (alike and not self._pair.same_layout) or not all(was_wrong(one.route) for one in altered):
            return True
        # Another slip would also show where the edit changes nothing, unless most games met the mended one first.
        games = facts_of(self._pair.game).samples[:_FEW_GAMES]
        return 0 < len(altered) == len(left) and 2 * sum(was_wrong(one.route) for one in games) < len(games)

    def _again(self, pair: Pair, witness: Witness) -> list[Witness]:
        """What is left of a witness in another version of the module."""
        self._meter.count(2 * len(witness.route.steps) + 20)
        left = [one for one in examine_end(pair, witness.route) if one.sort == witness.sort]
        for one in left:
            one.behind, one.finding.checks = witness.behind, witness.finding.checks
        return left

    def _shows(self, pair: Pair, witness: Witness) -> bool:
        return any(one.finding.message == witness.finding.message for one in self._again(pair, witness))

    def _go_on_with(self, copy: Pair) -> None:
        """The findings that the edit bears on are taken back, since they may have had its cause."""
        self._pair = copy
        for witness, cause in list(self._unmended):
            if not self._shows(copy, witness):
                self._unmended.remove((witness, cause))
                self._found.remove(witness)
                self._waiting[:0] = self._again(copy, witness)

    def _amends_an_edit(self, finding: Finding) -> bool:
        """A line that is blamed again was only half mended. Its edit is completed, undone, or else doubted."""
        edited = [one for one in self._found if one.finding.edit]
        for witness in edited:
            earlier = witness.finding
            if not earlier.edit or [earlier.edit.line] != finding.lines[:1]:
                continue
            if finding.edit and finding.edit.new == earlier.edit.old and edited[1:]:
                self._found.remove(witness)  # another edit has mended its cause
                self._doubted = [one.finding for one in edited if one is not witness]
                return True
            self._doubted.append(earlier)
            if finding.edit:
                earlier.edit = Edit(earlier.edit.line, earlier.edit.old, finding.edit.new)
                return True
        return False

    def _withdraw(self) -> None:
        """Drop the first doubted edit, those that came after it, and the later findings that may be its symptoms."""
        findings = [one.finding for one in self._found]
        start = min(index for index, finding in enumerate(findings) if finding in self._doubted)
        first, later = findings[start], self._found[start + 1 :]

        def stands_alone(witness: Witness) -> bool:
            finding = witness.finding
            if _overlap(first, finding):
                return bool(finding.edit) and finding.function != first.function
            if finding.edit or first.cause is None:
                return True
            return _parting(self._original, self._pair, witness.route) is None

        self._found[start + 1 :] = [one for one in later if not one.finding.revealed and stands_alone(one)]
        self._pair = self._original
        for finding in findings[start:]:
            finding.edit = None

    def _untraced_now(self) -> list[Witness]:
        """What the players know is compared again, since an edit may bear on it."""
        survey, untraced = self._brief.survey, self._untraced
        others = [one for one in untraced if one.finding.kind != "knowledge"]
        matters = survey.compares_knowledge and (survey.hidden or others != untraced)
        if matters and self._pair is not self._original:
            a_position = 8 * self._meter.step
            count = round_count(self._effort * (1 if others == untraced else 4) / a_position, 100, 20_000)
            found = compare_knowledge(self._pair, count * (survey.histories <= 2 * count), count).witnesses
            sorts = {one.sort for one in untraced}
            for witness in found:
                witness.finding.checks, witness.finding.revealed = ["hunt"], witness.sort not in sorts
            untraced = others + [one for one in found if one.finding.kind == "knowledge"]
        return untraced


def _shape(witness: Witness) -> object:
    """What a witness says, without its particulars."""
    return witness.sort, re.sub(r"\[.*?[\]…]|\d", "", witness.finding.message)


def _overlap(one: Finding, other: Finding) -> bool:
    """Whether the likeliest line of either is among those shown for the other."""
    return any(set(first.lines[:1]) & set(second.lines[:3]) for first, second in ((one, other), (other, one)))


def _closes(module: Rules) -> bool:
    """Whether a module lists no actions after the end. No check asks for them, but its users may."""
    with suppress(CwmError):
        return not any(
            module.legal_actions(game.states[-1]) for game in facts_of(module).samples if game.ended
        )
    return False


def _parting(pair: Pair, mended: Pair, route: Route) -> int | None:
    """The first move after which a module's state is not that of its mended copy."""
    with suppress(CwmError):
        for wrong, right in zip(walk(pair, route), walk(mended, route), strict=False):
            if not pair.same_layout and plain(wrong.mine.state) != plain(right.mine.state):
                return wrong.mine.depth
    return None
