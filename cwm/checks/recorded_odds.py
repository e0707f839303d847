"""Whether chance's outcomes come as often in recorded games as the module's odds say."""

from collections.abc import Mapping
from math import log

from msgspec import Struct, field
from scipy.special import rel_entr

from cwm.contract.finding import Finding
from cwm.contract.rules import Action, Rules

#: The chance that right odds are found wrong.
_LEVEL = 1e-6
#: The most counts that are kept, and the most outcomes of one draw that are all counted.
_MOST_COUNTS, _MOST_OUTCOMES = 20_000, 200


class Frequency(Struct, array_like=True):
    """One outcome, in the draws of some sort that could have given it."""

    function: str
    outcome: str
    draws: int = 0
    seen: int = 0
    expected: float = 0

    @property
    def surprise(self) -> float:
        """By Hoeffding's (1963) bound, right odds give as large a gap with a chance of under exp(-surprise)."""
        share, odds = self.seen / self.draws, self.expected / self.draws
        return self.draws * float(rel_entr(share, odds) + rel_entr(1 - share, max(1 - odds, 0)))


class Draws(Struct):
    #: Each outcome is counted in all its draws, in those where it has given odds, and in those after a given move.
    counts: dict[str, Frequency] = field(default_factory=dict)

    def __add__(self, other: "Draws") -> "Draws":
        for sort, more in other.counts.items():
            if (count := self.counts.get(sort)) is None:
                self.counts |= {sort: more} if len(self.counts) < _MOST_COUNTS else {}
                continue
            count.draws, count.seen = count.draws + more.draws, count.seen + more.seen
            count.expected += more.expected
        return self


def note_draw(
    draws: Draws,
    module: Rules,
    method: str,
    odds: Mapping[str, float],
    drawn: str,
    after: Action | None = None,
) -> None:
    function = module.function_name(method)
    for outcome, chance in odds.items() if 1 < len(odds) <= _MOST_OUTCOMES else ():
        for sort in (outcome, f"{outcome} at {chance:.6g}", f"{outcome} after {after}"):
            if sort not in draws.counts:
                draws.counts[sort] = Frequency(function, outcome)
            count = draws.counts[sort]
            count.draws, count.seen = count.draws + 1, count.seen + (outcome == drawn)
            count.expected += chance


def odds_finding(draws: Draws) -> Finding | None:
    """For the outcome that is furthest off, if chance cannot explain that."""
    worst = max(draws.counts.values(), key=lambda count: count.surprise, default=None)
    if worst is None or worst.surprise < log(2 * len(draws.counts) / _LEVEL):
        return None
    return Finding(
        function=worst.function,
        kind="mismatch",
        reason="recorded odds",
        message=f"gives chance the wrong odds: {worst.outcome!r} came {worst.seen:,} times in {worst.draws:,} "
        f"recorded draws, where its odds would give about {worst.expected:,.0f}",
        got=worst.expected / worst.draws,
        expected=worst.seen / worst.draws,
        checks=["gate"],
    )
