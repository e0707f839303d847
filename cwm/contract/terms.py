"""The conventions under which two sets of rules are compared. They are settled once, before any check."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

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

#: How the results of a row of chance's moves are named: by what the next player sees, by the values in that, or by
#: their order.
Gathering = Literal["sights", "values", "ranks"]

Term = Literal[
    "layout",
    "rewards",
    "game_rewards",
    "scale",
    "actions",
    "outcomes",
    "deals",
    "odds",
    "draws",
    "observations",
]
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


class Horizon(NamedTuple):
    moves: int
    #: If not, it is only there so that random games end.
    is_declared: bool


class Supplies(Struct, frozen=True, omit_defaults=True):
    """What a class lacks to be a game, or leaves open, taken from its reference."""

    #: The actions to try, where it lists none.
    actions: tuple[int | str, ...] = ()
    #: Where it has no `reset`: each first observation, with its odds.
    starts: tuple[tuple[Any, float], ...] = ()
    #: The names of the players in the order of their seats, where those are no numbers.
    seats: tuple[str, ...] = ()
    #: Whether a reward that is one number goes to the player who moved.
    pays_mover: bool = False
    #: How many play, since an attribute such as `turn` may or may not name the mover. 0 if there is no game.
    players: int = 0
    #: Whether every action may always be taken, so that a mask is only advice.
    offers_all: bool = False
    #: Whether most moves pay -10, which is then read as no payoff.
    charges_moves: bool = False


class Reading(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How one side is read."""

    #: None where its dialect says what a reward is.
    rewards: Rewards | None = None
    #: Whether it goes by its second names for actions, as OpenSpiel's strings are.
    respelled: bool = False
    #: Whether "7" is read as 7.
    numbers: bool = False
    #: Whether each row of chance's moves is taken as one.
    gathered: Gathering | None = None
    #: The only actions that it lists, where the other side can try no others.
    within: tuple[int | str, ...] = ()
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
    #: False if the two sides' random draws cannot be matched, so that only the odds of whole games are compared.
    draws_pair: bool = True
    #: Whether both sides write observations in one form, so that they must be equal.
    same_observations: bool = False
    horizon: Horizon | None = None
    supplies: Supplies = Supplies()
    #: Where each term comes from. One that has nothing to settle is left out.
    sources: dict[Term, Source] = field(default_factory=dict)

    def is_fitted(self, term: Term) -> bool:
        return self.sources.get(term) == "fitted"

    def odds_agree(self, got: float, expected: float) -> bool:
        return abs(got - expected) <= max(min(self.odds_tolerance, MOST_ROUNDING * expected), TOLERANCE)
