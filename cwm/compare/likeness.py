"""How alike two sides' observations are, and the term that follows from it."""

from collections import Counter
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from cwm.compare.matching import Trial
from cwm.contract.errors import ModuleFault
from cwm.contract.facts import facts_of
from cwm.contract.rules import CHANCE, Rules
from cwm.contract.terms import Source, Terms
from cwm.contract.values import leaves
from cwm.pairing.mislabels import mislabel_in
from cwm.pairing.sides import Sides

#: The share of their values that observations must have in common, to be held against each other.
_MOST_VALUES = 0.8


class Likeness:
    """By each side's own sample games, which need no matching of draws."""

    def __init__(self, sides: Sides) -> None:
        self._sides, self._told = sides.written(), sides.task.settings.observations
        self._are_observed = all(rules.observes for rules in self._sides)
        self._are_prose = any(rules.observes_prose for rules in self._sides)

    @property
    def may_be_equal(self) -> bool:
        """Whether there is a term to settle: only two environments' observations are ever required to be equal."""
        is_own = self._told == "own" or (not self._told and self._are_prose)
        return self._are_observed and not is_own and all(rules.is_environment for rules in self._sides)

    @cached_property
    def share_parts(self) -> bool:
        """Whether they mostly have the same values in the same parts."""
        return self._are_observed and self._share(in_place=True)

    @cached_property
    def share_values(self) -> bool:
        """Whether they mostly have the same values in any form, which are then names that both sides share."""
        are_read = self._are_observed and not self._are_prose and self._told != "own"
        return are_read and self._share(in_place=False)

    def is_kept_by(self, trial: Trial) -> bool:
        """If not, the matching shows the players different cards, and may fit only by swapping them."""
        swaps_values = trial.turns > 0 and not trial.shows_alike and self.share_values
        is_mislabelled = not self._told and mislabel_in(*trial.sights, trial.pair.terms)
        return not (swaps_values or is_mislabelled or self._parts_differ(trial))

    def settled(self, trial: Trial) -> Terms:
        """A trial's terms, with that for observations."""
        terms, source = trial.pair.terms, self.may_be_equal and self._source(trial)
        if not source:
            return terms
        return replace(
            terms, same_observations=source != "fitted", sources=terms.sources | {"observations": source}
        )

    def must_be_equal_unpaired(self) -> bool:
        """Where no matching of draws fits, and so none shows whether they are."""
        is_defined = self._sides[1].defines_observations and self.may_be_equal and self.share_parts
        return is_defined or self._told == "same"

    def _source(self, trial: Trial) -> Source | None:
        """That observations may differ, though they have one form, is only ever fitted."""
        if self._told == "same":
            return "user"
        if trial.shows_equal_sights:
            return "names"
        if self._parts_differ(trial):
            return "interface" if trial.pair.game.defines_observations else "fitted"
        return "fitted" if trial.shows_one_form else None

    def _parts_differ(self, trial: Trial) -> bool:
        return trial.turns > 0 and not trial.shows_equal_sights and self.may_be_equal and self.share_parts

    def _share(self, *, in_place: bool) -> bool:
        with suppress(ModuleFault):
            mine, true = (_values(rules, in_place=in_place) for rules in self._sides)
            shared = sum(mine[leaf] + true[leaf] for leaf in mine.keys() & true.keys())
            return shared >= _MOST_VALUES * (mine.total() + true.total()) > 0
        return False


def _values(rules: Rules, *, in_place: bool) -> Counter[tuple[str, object]]:
    """All that movers see in the sample games."""
    turns = (state for sample in facts_of(rules).samples for state in sample.turns)
    movers = ((state, rules.current_player(state)) for state in turns)
    return Counter(
        (place if in_place else "", value)
        for state, mover in movers
        if mover != CHANCE
        for place, value in leaves(rules.observation(state, mover))
    )
