"""The one interface that every dialect of rules is turned into."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property, lru_cache
from random import Random
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from cwm.contract.abi import CHANCE
from cwm.contract.errors import Fault
from cwm.contract.streams import stream
from cwm.contract.trail import Path, Trail

if TYPE_CHECKING:
    from cwm.contract.engine import Engine

State: TypeAlias = Any
Action: TypeAlias = int | str


class Sample(NamedTuple):
    """A random game, as far as it went."""

    deal: int
    states: list[State]
    actions: list[Action]

    @property
    def path(self) -> Path:
        return Path(self.deal, tuple(map(code, self.actions)))

    @property
    def ended(self) -> bool:
        return len(self.states) > len(self.actions)


@lru_cache(1 << 16, typed=True)
def code(action: Action) -> int:
    """The word that stands for an action in native code. Actions are put in order by it."""
    return stream(action) >> 2 if isinstance(action, str) else action


class Rules(ABC):
    """A game's rules. No method changes its arguments, and each raises Fault where the rules misbehave.

    Lists come in one canonical order, so that equal rules give equal games.
    """

    name: str
    dialect: Literal["board", "string", "openspiel"]
    #: The players as the dialect numbers them: (1, 2), or from 0. A player's seat is their index here.
    players: tuple[int, ...]
    #: Whether a player sees less than the whole state.
    hidden: bool = False
    #: How a player can guess what is hidden: by `infer_states`, by `resample`, or not at all.
    inference: Literal["states", "histories"] | None = None
    #: Where something is hidden and there is no such way, the reason.
    why_no_inference: str | None = None
    #: The most cells that native code keeps for a state. Longer boards stay in CPython.
    capacity: int = 2

    @cached_property
    def trail(self) -> Trail:
        """Where work on these rules records its path. A worker replaces it with one that its parent reads."""
        return Trail()

    @cached_property
    def notes(self) -> set[str]:
        """The harmless departures from the contract that have been met."""
        return set()

    @property
    def openings(self) -> list[tuple[Action, ...]]:
        """Where the deals stand for chance moves at the start, the moves of each."""
        return []

    def function_name(self, method: str) -> str:
        """The rules' own name for the function behind one of these methods."""
        return method

    @abstractmethod
    def initial_state(self) -> State:
        """The first state."""

    def initial_states(self) -> list[State]:
        """Every deal, all equally likely."""
        return [self.initial_state()]

    @abstractmethod
    def is_terminal(self, state: State) -> bool:
        """Whether the game is over."""

    @abstractmethod
    def current_player(self, state: State) -> int:
        """One of `players`, or CHANCE."""

    @abstractmethod
    def legal_actions(self, state: State) -> list[Action]:
        """The actions in ascending order of `code`, repeats kept."""

    def chance_weights(self, state: State) -> list[float]:
        """The probability of each legal action, where chance is to move."""
        count = len(self.legal_actions(state))
        return [1 / count] * count

    @abstractmethod
    def apply_action(self, state: State, action: Action) -> State:
        """The state after a legal action."""

    @abstractmethod
    def returns(self, state: State) -> dict[int, float]:
        """What each player has been paid so far, in the order of `players`."""

    def observation(self, state: State, player: int) -> Any:
        """What a player sees of the state, as plain data."""
        raise NotImplementedError(f"{self.name} has no observations")

    def infer_states(self, observation: Any, player: int) -> list[State]:
        """The distinct states that fit an observation."""
        raise NotImplementedError(f"{self.name} does not infer states")

    def resample(self, state: State, player: int, seed: int) -> list[Action]:
        """A random history, from the first state, that the player cannot tell from the one behind `state`."""
        raise NotImplementedError(f"{self.name} does not resample histories")

    def audit(self, state: State) -> None:  # noqa: B027 (most rules have nothing more to ask)
        """Where a player is to move, ask what no comparison needs, so that its faults show."""

    @abstractmethod
    def key(self, state: State) -> Hashable:
        """Nested tuples of numbers and strings that are equal only for states with the same future."""

    def flatten(self, state: State) -> tuple[int, list[int] | None, bool] | None:
        """For a state with a board: its player, its cells, and whether those two would rebuild it exactly.

        The cells are None where the state holds more than they tell.
        """
        return None

    @abstractmethod
    def draw(self, state: State) -> str:
        """The state as lines of text."""

    @cached_property
    def engine(self) -> "Engine":
        """The native form of these rules. Loading replaces it with a faster one where it can."""
        from cwm.contract.engine import Engine

        return Engine(self)

    @cached_property
    def samples(self) -> list[Sample]:
        """A fixed set of random games, each as far as it goes without a fault.

        Setting up asks only what was asked here, on the trail, so that even then a hang has a known path.
        """
        games: list[Sample] = []
        dice, deals = Random(0), self.initial_states()
        while len(games) < 200 and sum(len(game.states) for game in games) < 1000:
            game = Sample(dice.randrange(len(deals)), [], [])
            games.append(game)
            with suppress(Fault):
                self._play_sample(game, deals[game.deal], dice)
        return games

    def _play_sample(self, game: Sample, state: State, dice: Random) -> None:
        self.trail.follow(Path(game.deal))
        while len(game.actions) < self.trail.sample_limit:
            over = self.is_terminal(state)
            self.returns(state)
            if over:
                game.states.append(state)
                return
            for player in self.players if self.inference == "states" else ():
                self.infer_states(self.observation(state, player), player)
            action = self.random_action(state, dice)
            game.states.append(state)
            game.actions.append(action)
            self.trail.push(code(action))
            state = self.apply_action(state, action)

    @cached_property
    def payoff_range(self) -> tuple[float, float]:
        """The lowest and highest payoffs of the sample games, which a planner scales to -1 and 1."""
        ends = [game.states[-1] for game in self.samples if game.ended]
        payoffs = {payoff for state in ends for payoff in self.returns(state).values()}
        return (min(payoffs), max(payoffs)) if len(payoffs) > 1 else (-1.0, 1.0)

    def moves(self, state: State) -> list[Action]:
        """The legal actions of a state before the end, where there must be some."""
        actions = self.legal_actions(state)
        if not actions:
            raise Fault(
                self.function_name("legal_actions"),
                "stuck",
                "gives no action although the game is not over",
                got=[],
            )
        return actions

    def endless(self) -> Fault:
        """The fault of a game that has reached the trail's limit."""
        message = f"does not end a game within the limit of {self.trail.limit:,} plies"
        return Fault(self.function_name("is_terminal"), "endless", message)

    def random_action(self, state: State, dice: Random) -> Action:
        """A uniformly random move, or chance's move by its weights."""
        actions = self.moves(state)
        if self.current_player(state) == CHANCE:
            return dice.choices(actions, self.chance_weights(state))[0]
        return dice.choice(actions)
