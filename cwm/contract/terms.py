"""The conventions under which two sets of rules are compared. They are settled once, before any check."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec import Struct, field

#: Payoffs and odds this close are equal: the same sum can be taken in another order.
TOLERANCE = 1e-9
#: However odds were rounded, they stay within this share of the true ones.
MOST_ROUNDING = 0.1

#: "same" compares the states themselves, and "own" only what follows from them.
Layout = Literal["same", "own"]
#: What a reward is: at the end, each player's total; or in every state, what the last step paid.
Rewards = Literal["total", "step"]
#: What is left out when two sides' actions are matched.
Folding = Literal["spaces", "letter case", "spaces and letter case"]

Term = Literal["layout", "rewards", "game_rewards", "scale", "actions", "outcomes", "deals", "odds"]
#: Where a term comes from. It is fitted only where none of the others speaks.
Source = Literal["user", "interface", "names", "fitted"]


class Scale(NamedTuple):
    """The game's final payoffs are `factor` times the module's, plus `offset`."""

    factor: float = 1.0
    offset: float = 0.0

    def agree(self, mine: Iterable[float], true: Iterable[float], *, over: bool = True) -> bool:
        return all(
            abs(self.factor * got + self.offset * over - expected) <= TOLERANCE * (1 + abs(expected))
            for got, expected in zip(mine, true, strict=True)
        )

    def as_module_pays(self, true: float, *, over: bool) -> float:
        return true if self == Scale() else round((true - self.offset * over) / self.factor, 12) + 0.0


class Reading(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How one side is read."""

    #: None where its dialect says what a reward is.
    rewards: Rewards | None = None
    #: Whether it goes by its second names for actions, as OpenSpiel's strings are.
    respelled: bool = False
    #: Whether "7" is read as 7.
    numbers: bool = False
    #: Whether its opening moves of chance are made beforehand, so that each way to make them is a deal.
    dealt: bool = False
    #: Patterns of chance's outcomes, each with what it is called on both sides, as in ("face {}", "{}").
    outcomes: tuple[tuple[str, str], ...] = ()


class Terms(Struct, frozen=True, kw_only=True):
    layout: Layout = "own"
    #: Whether a player sees less than the whole state. None leaves that to the module.
    hidden: bool | None = None
    module: Reading = Reading()
    game: Reading = Reading()
    folding: Folding | None = None
    #: With each side's deals in natural order: for each of the game's, the place of the module's. Empty for the same.
    deals: tuple[int, ...] = ()
    #: False if no pairing of the deals makes the module agree, so that `deals` is only the closest one.
    deals_agree: bool = True
    #: Whether deals or outcomes were paired in the order of words that have no rank, such as "high" and "low".
    alphabetical: bool = False
    scale: Scale = Scale()
    #: How far chance's odds may be from the game's, since one side has rounded them.
    odds_tolerance: float = 0.0
    #: Where each term comes from. One that has nothing to settle is left out.
    sources: dict[Term, Source] = field(default_factory=dict)

    def is_fitted(self, term: Term) -> bool:
        return self.sources.get(term) == "fitted"

    def odds_agree(self, got: float, expected: float) -> bool:
        return abs(got - expected) <= max(min(self.odds_tolerance, MOST_ROUNDING * expected), TOLERANCE)
