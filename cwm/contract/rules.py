"""The one interface that every dialect of rules is turned into."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from functools import cached_property, lru_cache
from random import Random
from typing import Any, Literal, NamedTuple, TypeAlias

from cwm.contract.errors import Fault, fault_of
from cwm.contract.streams import stream
from cwm.contract.terms import Horizon, Rewards, Supplies
from cwm.contract.trail import Trail
from cwm.contract.values import plain

State: TypeAlias = Any
#: A module's tuple goes by its text. Only the rules that `cwm.load` gives have the tuple itself in its place.
Action: TypeAlias = int | str

# Who is to move, where it is no player.
CHANCE, OVER = -1, -4
MAX_PLAYERS = 29
VALUE, RESAMPLE = "value_function", "resample_history"
#: How far from 1 chance's odds may add up: to be used as they are; and, for each outcome and in all, to be taken as
#: rounded, and scaled to a sum of 1.
EXACT_ODDS, ROUNDED_ODDS, MOST_ROUNDED_ODDS = 1e-9, 0.0051, 0.0251


@lru_cache(1 << 16, typed=True)
def code(action: Action) -> int:
    """The word that stands for an action in native code. Actions are put in order by it."""
    return stream(text_of(action)) >> 2 if isinstance(action, str | tuple) else action


def text_of(action: Any) -> str:
    """An action as text. A tuple is written as a plain one, whatever its class or that of its numbers."""

    def simple(part: Any) -> Any:
        return tuple(map(simple, part)) if isinstance(part, tuple) else plain(part)

    if isinstance(action, Enum):
        return action.value if isinstance(action.value, str) else action.name
    return str.__str__(action) if isinstance(action, str) else str(simple(action))


class History(tuple[Action, ...]):
    """The key of a state that cannot be read in full: the way to it."""


class Unwound(NamedTuple):
    """A state without its count of moves and its sum of rewards, which do not bear on what happens next; and those."""

    state: State
    moves: int
    paid: Sequence[float]


class Bare(NamedTuple):
    """A module's own functions, with nothing validated."""

    apply_action: Callable[[Any, Any], Any]
    #: Gives a player, CHANCE or OVER.
    mover: Callable[[Any], Any]
    legal_actions: Callable[[Any], Any]
    action_type: type
    #: Gives the module's own object for a state of the rules.
    own: Callable[[State], Any] = lambda state: state
    #: Whether chance has odds of its own, and is not uniform over its list.
    weighted: bool = False
    #: Gives an answer from which alone the payoffs at an end follow.
    payoffs: Callable[[Any], Any] | None = None


@dataclass(frozen=True)
class Compilable:
    """What is compiled: a module's pure functions, and what its dialect and its adapters add to them."""

    functions: Mapping[str, Callable[..., Any]]
    #: From a state to all the data in it, and back, given a name that only this data has.
    data_of: Callable[[State], Any] = lambda state: state
    state_of: Callable[[Any, str], State] = lambda data, _: data
    _: KW_ONLY
    #: Whether the functions are those of the string dialect, but with ints as actions.
    numbered: bool = False
    #: Whether the rewards of all states add up. The data is then a pair: the state, and the sum before it.
    sums: bool = False
    #: After how many of the players' moves a game is cut off, if at all. The data is then paired with their count.
    horizon: int | None = None
    #: Other names for the actions: by a function of the action and of whether it is chance's, which CPython runs
    #: once for each...
    spell: Callable[[Action, bool], Action] | None = None
    #: ... or by `to_game(action, state)`, which is compiled.
    to_game: Callable[[Action, Any], Any] | None = None
    #: The file name in the code of the module's own functions. Only their lines are named and probed.
    filename: str = ""
    #: Where a move waits for a random draw: its action and the outcomes so far, each with whether it is chance's.
    #: The data is then that of the state before the move.
    way_of: Callable[[State], Sequence[tuple[Action, bool]]] = lambda _: ()


class Rules(ABC):
    """A game's rules. No method changes its arguments, and each raises Fault where the rules misbehave.

    Lists come in one canonical order, so that equal rules give equal games.
    """

    name: str
    trail: Trail
    #: MODULE or GAME in a worker, which says whose faults these rules raise.
    side: int = 0
    #: The players as the dialect numbers them: (1, 2), or from 0. A player's seat is their index here.
    players: tuple[int, ...]
    #: The name of a way to write states, where other rules may share it. States in one layout can be compared.
    layout: str | None = None
    #: Whether chance can be to move. If not, it can only deal.
    has_chance: bool = True
    #: Whether `returns` can be relied on before the end, and whether the dialect says that it gives 0 there.
    reports_early: bool = True
    pays_at_end: bool = False
    #: How rewards are read, where the dialect leaves that open. `reread` gives the other reading.
    rewards: Rewards | None = None
    #: Whether the rules' author wrote what each player sees. If not, everyone sees everything.
    observes: bool = False
    #: Whether a player sees less than the whole state, so that a planner has to guess the rest.
    hidden: bool = False
    #: Whether the rules say so themselves. If not, it is taken from the game, or found out by playing.
    declares_hidden: bool = True
    #: The way to guess: `infer_states`; `resample`, by the rules' own code or else by replaying games; or none.
    inference: Literal["states", "histories", "replays"] | None = None
    #: Whether they are an object that is reset and stepped, and whether others are meant to give their observations.
    is_environment: bool = False
    defines_observations: bool = False
    #: Whether observations are messages, which any two authors would word differently.
    observes_prose: bool = False
    #: Whether one is meant to hold all that its player remembers, as an information state does.
    observes_history: bool = False
    #: The conventions that they set for a class of their own shape.
    customs: Supplies = Supplies()
    #: Where they are a class: by each function that findings name, the method that stands for it, if not `step`.
    methods: Mapping[str, str] | None = None
    #: Whether chance's moves may be draws from a random generator, whose order and names mean nothing.
    may_draw: bool = False
    #: Whether they list their deals, and draw only to pick one for `initial_state`. That is then no move.
    draws_a_deal: bool = False
    #: After how many of the players' moves a game is cut off, where the rules themselves would go on.
    horizon: Horizon | None = None
    #: The most cells that native code keeps for a state. Longer boards stay in CPython.
    capacity: int = 2
    #: By its name, each tuple or member of an Enum that the module has listed. The dialect keeps it up to date.
    own_actions: dict[Action, Any] = {}  # noqa: RUF012 (rules that list any have their own)
    #: What the user should know about these rules, whichever side they are on.
    notes: Set[str] = frozenset()
    #: The module's own guess at a player's final payoff, if it makes one.
    value_function: Callable[[Any, int], Any] | None = None
    #: Whether every step asks it. Only `engine.valuing` gives such rules.
    valued: bool = False

    @property
    def pays_as_it_goes(self) -> bool:
        """Whether players are handed a reward at each step."""
        return self.is_environment or self.rewards == "step"

    @abstractmethod
    def initial_state(self) -> State:
        """The first state."""

    def initial_states(self) -> list[State]:
        """The deals. All entries are equally likely, so a deal that is listed twice is twice as likely."""
        return [self.initial_state()]

    def restarted(self, state: State) -> State:
        """The first state of the next game, where the rules use one object for game after game."""
        return self.initial_state()

    def opening(self, deal: State) -> list[Action] | None:
        """Where a deal stands for chance moves at the start, those moves."""
        return None

    def deal_name(self, deal: State) -> Any:
        """A deal as a report shows it: a list."""
        return self.opening(deal)

    @abstractmethod
    def is_terminal(self, state: State) -> bool:
        """Whether the game is over."""

    @abstractmethod
    def current_player(self, state: State) -> int:
        """One of `players`, or CHANCE."""

    @abstractmethod
    def legal_actions(self, state: State) -> list[Action]:
        """The actions in ascending order of `code`, repeats kept."""

    def lists_all(self, state: State) -> bool:
        """Whether `legal_actions` has every legal action. Recorded games may know only the one taken."""
        return True

    def chance_weights(self, state: State) -> list[float]:
        """The probability of each legal action, where chance is to move."""
        count = len(self.legal_actions(state))
        return [1 / count] * count

    def drawn_at(self, state: State) -> int | None:
        """Where chance's move is a draw from a random generator, its line; or 0 if that is in a library."""
        return None

    def odds_rounding(self, state: State) -> float:
        """Where chance's odds are written to a few decimals, the unit of the last. Otherwise 0."""
        return 0.0

    @abstractmethod
    def apply_action(self, state: State, action: Action) -> State:
        """The state after a legal action."""

    @abstractmethod
    def returns(self, state: State) -> dict[int, float]:
        """What each player has been paid so far, in the order of `players`."""

    @property
    def payoff_bounds(self) -> tuple[float, float] | None:
        """The least and the most that any player can be paid, where the rules declare that."""
        return None

    def reread(self, rewards: Rewards) -> "Rules":
        """The same rules, with their rewards read in this way."""
        return self

    def paid_early(self, state: State) -> dict[int, float]:
        """What `returns` gives before the end, or zeros where it need not answer there and does not."""
        return self.returns(state)

    def value(self, state: State, player: int) -> float:
        """What `value_function` gives."""
        raise NotImplementedError(f"{self.name} has no {VALUE}")

    def observation(self, state: State, player: int) -> Any:
        """What a player sees of the state, as plain data."""
        raise NotImplementedError(f"{self.name} has no observations")

    def own_observation(self, state: State, player: int) -> Any:
        """The same, as the module's own object."""
        return self.observation(state, player)

    def infer_states(self, observation: Any, player: int) -> list[State]:
        """The states that fit an observation. All entries are equally likely, as deals are."""
        raise NotImplementedError(f"{self.name} does not infer states")

    def resample(self, state: State, seeds: Iterable[int]) -> Iterator[list[Action]]:
        """For each seed, a random history that the mover cannot tell from the one behind `state`.

        Where the rules have several deals, a history begins with the index of its own.
        """
        raise NotImplementedError(f"{self.name} does not resample histories")

    def propose(self, history: Sequence[tuple[Any, Action | None]], player: int, seed: int) -> list[Action]:
        """Actions from the start that may explain a player's observations and actions. Nothing is validated."""
        return []

    def past(self, state: State) -> list[Action] | None:
        """The actions that a state claims to come from, where a caller can edit it or make one up."""
        return None

    def admit(self, state: State) -> State:
        """A caller's state, as these rules would have it. Raises CwmError if it can be none of theirs."""
        return state

    def why_unplannable(self) -> str | None:
        """Why no planner can run on these rules, if none can."""
        if self.hidden and not self.inference:
            return f"{self.name} cannot guess what a player does not see"
        return None

    def audit(self, state: State) -> None:  # noqa: B027 (most rules have nothing more to ask)
        """Where a player is to move, ask what no comparison needs, so that its faults show."""

    @abstractmethod
    def key(self, state: State) -> Hashable:
        """What a state holds, as nested tuples. Boards are equal whatever sort of sequence they are."""

    def identity(self, state: State) -> Hashable:
        """A key that is equal only for states which no code could tell apart. A proof visits those once."""
        return self.key(state)

    def unwound(self, state: State) -> Unwound:
        return Unwound(state, 0, [0.0] * len(self.players))

    def at_last_turn(self, state: State) -> State:
        """The same turn, as if the horizon came after it."""
        return state

    def flatten(self, state: State) -> tuple[int, list[int] | None, bool] | None:
        """For a state with a board: its player, its cells, and whether those two would rebuild it exactly.

        The cells are None where the state holds more than they tell.
        """
        return None

    @abstractmethod
    def draw(self, state: State) -> str:
        """The state as lines of text."""

    def respelled(self) -> "Rules | None":
        """The same rules with their other names for actions, if they have any."""
        return None

    def compilable(self) -> Compilable | None:
        """The functions behind these rules, if the compiler can be given them."""
        return None

    def bare(self) -> Bare | None:
        """The functions behind these rules, where a search may call them directly."""
        return None

    def function_name(self, method: str) -> str:
        """The rules' own name for the function behind one of these methods, or behind the "deals" and their odds."""
        return "initial_states" if method == "deals" else method

    @property
    def has_own_guesses(self) -> bool:
        return self.inference in ("states", "histories")

    @property
    def stores_mover(self) -> bool:
        """Whether the player to move is a field of the state, which no function is asked for."""
        return self.function_name("current_player") == self.function_name("apply_action")

    def fault(self, method: str, kind: str, message: str, **details: Any) -> Fault:
        """A fault of these rules, to raise."""
        return fault_of(self.side)(self.function_name(method), kind, message, **details)

    @cached_property
    def derived(self) -> dict[str, Any]:
        """Where other layers keep what they work out about these rules once, such as their facts and their engine."""
        return {}

    def moves(self, state: State) -> list[Action]:
        """The legal actions of a state before the end, where there must be some."""
        if not (actions := self.legal_actions(state)):
            raise self.fault(
                "legal_actions", "stuck", "gives no action although the game is not over", got=[]
            )
        return actions

    def endless(self) -> Fault:
        """The fault of a game that has reached the trail's limit."""
        message = f"does not end a game within the limit of {self.trail.limit:,} plies"
        return self.fault("is_terminal", "endless", message)

    def random_action(self, state: State, dice: Random) -> Action:
        """A uniformly random move, or chance's move by its weights."""
        actions = self.moves(state)
        if self.current_player(state) == CHANCE:
            return dice.choices(actions, self.chance_weights(state))[0]
        return dice.choice(actions)
