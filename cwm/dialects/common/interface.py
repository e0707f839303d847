"""What a dialect says about objects that are reset and stepped, and what rehearsing a few games shows of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from cwm.contract.errors import CwmError
from cwm.contract.terms import Horizon, Rewards, Supplies
from cwm.contract.values import Stateless, brief, leaves
from cwm.dialects.common.methods import assigned_in, names_in

Create = Callable[[], Any]

_MOST_ACTIONS = 5000


class Unfit(CwmError):
    """A class cannot be read as a game, which is no fault of its rules. The message continues its name."""


class Supply:
    """What the reference has to offer. It is not played until something is asked for."""

    def __init__(self, offered: Callable[[], Supplies] = Supplies) -> None:
        self._offered, self.taken = offered, Supplies()

    def take(self, field: str) -> Any:
        self.taken = replace(self.taken, **{field: getattr(self._offered(), field)})
        return getattr(self.taken, field)


class Rehearsed(NamedTuple):
    """One step of a random game."""

    #: Before the step, what `movers` gave.
    movers: dict[str, Any]
    #: What `step` gave, or the exception that it raised.
    answer: Any
    action: Any = None
    #: Whether it gave the very observation that came before it.
    is_idle: bool = False
    #: Whether it looked refused, and yet changed the object or paid something. Only known where moves are tried.
    is_unseen: bool = False


class _Remarks(Stateless):
    """They grow during play, and must not be taken for something that the rules keep."""

    def __init__(self) -> None:
        self.doubts: dict[Any, str] = {}


class Interface(ABC):
    """How to play the objects of one class. It keeps none of them, so it serves an edited copy of the class too."""

    players: int = 1
    #: As Rules have them.
    rewards: Rewards | None = None
    observes: bool = True
    defines_observations: bool = False
    observes_prose: bool = False
    horizon: Horizon | None = None
    #: Whether an object can be asked what a player sees. If not, only `reset` and `step` say.
    can_be_observed: bool = False
    #: Whether it is worth trying to compile it along with the class.
    compiles: bool = True
    #: Whether it may have to try a move to learn if that is legal.
    tries_moves: bool = False
    #: The action that a mask begins with.
    first_action: int = 0

    def __init__(self, env: Any, supply: Supply) -> None:
        """`env` is newly made. `supply` gives what the reference has, for a class that lacks it."""
        #: By each function of the string dialect, the method that stands for it.
        self.methods: Mapping[str, str] = {}
        self.notes: list[str] = []
        self._remarks = _Remarks()
        carried = assigned_in(type(env), "reset") & names_in(type(env), "step")
        if seeds := sorted(name for name in carried if "seed" in name):
            self.doubts["odds"] = (
                f"step reads {seeds[0]}, which reset sets. Games with a seed were not tried."
            )

    @property
    def doubts(self) -> dict[Any, str]:
        return self._remarks.doubts

    @abstractmethod
    def reset(self, env: Any) -> Any:
        """Start a game, and give what the mover sees."""

    @abstractmethod
    def step(self, env: Any, action: Any, seen: Any) -> tuple[Any, Any, bool]:
        """Make a move. Gives what the next mover sees, the reward, and whether the game is over."""

    @abstractmethod
    def mover(self, env: Any) -> int:
        """The seat that is to move."""

    @abstractmethod
    def actions(self, env: Any, seen: Any) -> list[Any]: ...

    def allowed(self, mask: Any) -> list[int]:
        return list((np.flatnonzero(mask) + self.first_action).tolist())

    def payments(self, reward: Any, mover: int, over: bool) -> list[float]:
        """A step's reward, by seat."""
        return [float(each) for each in reward]

    def sights(self, env: Any, seen: Any, mover: int) -> list[Any]:
        """What each player sees. By default they see nothing between their turns."""
        return [seen if seat == mover else None for seat in range(self.players)]

    def notice(self, env: Any) -> None:  # noqa: B027 (most have nothing to learn from a position)
        """Look at a turn of a rehearsal, before its move is made."""

    def notice_end(self, env: Any) -> None:  # noqa: B027 (as above)
        """Look at the end of a rehearsed game."""

    def movers(self, env: Any) -> dict[str, Any]:
        """The attributes that may name the player to move, where that has yet to be learnt."""
        return {}

    def own_players(self) -> list[Any]:
        """By seat, what the class calls them."""
        return list(range(self.players))

    def customs(self) -> Supplies:
        """As Rules have them."""
        return Supplies()

    def audit(self, env: Any, seen: Any, actions: list[Any]) -> None:  # noqa: B027 (most answer in only one way)
        """Raise ValueError if the object contradicts its list of actions elsewhere."""

    def leave(self, env: Any) -> None:  # noqa: B027 (as below)
        """Do what its users do between the end of a game and the next `reset`."""

    def audit_end(self, env: Any) -> None:  # noqa: B027 (most are done once a game is over)
        """Raise ValueError if the object goes wrong in the steps that follow the end."""

    def recall(self, env: Any) -> Any:
        """For an object that the user has stepped, as much of its last observation as `actions` needs. Raises Unfit."""
        return None

    def look_up(self, space: Any, actions: list[Any]) -> None:
        """Agents that draw from a Gymnasium space never make a legal move that it lacks."""
        for action in actions if hasattr(space, "contains") else ():
            if not _holds(space, action):
                self.doubts["coverage"] = (
                    f"It lists the action {brief(action)}, which is not in its action_space."
                )

    def learn(self, games: list[list[Rehearsed]], supply: Supply) -> None:  # noqa: B027 (some interfaces leave nothing open)
        """Settle what the class does not declare."""


def _holds(space: Any, action: Any) -> bool:
    """An action of another form than the space's is a second name for one of those, as a pair is for a cell."""
    if type(space).__name__ == "Discrete" and type(action) is int:
        return bool((first := getattr(space, "start", 0)) <= action < first + space.n)
    is_of_parts = hasattr(space, "nvec") or type(space).__name__ == "Tuple"
    return not (is_of_parts and isinstance(action, tuple)) or bool(space.contains(action))


def paid_in(answer: tuple[Any, Any, bool]) -> list[float]:
    """The numbers in the reward of a rehearsed step."""
    return [paid for _, paid in leaves(answer[1]) if isinstance(paid, int | float)]


def actions_in(space: Any) -> list[Any]:
    """All of a Gymnasium space."""
    if hasattr(space, "nvec"):
        parts = [
            range(first, first + count)
            for first, count in zip(space.start.flat, space.nvec.flat, strict=True)
        ]
    elif isinstance(getattr(space, "spaces", None), tuple):
        parts = [actions_in(part) for part in space.spaces]  # type: ignore[misc]
    elif type(space).__name__ == "MultiBinary":
        parts = [range(2)] * prod(space.shape)
    elif hasattr(space, "n"):
        return list(range(first := int(getattr(space, "start", 0)), first + int(space.n)))
    elif isinstance(space, list | tuple | range):
        return list(space)
    else:
        raise Unfit(f"has the actions {space}, which cannot be listed. Continuous actions cannot be checked")
    if prod(map(len, parts)) > _MOST_ACTIONS:
        raise Unfit(f"has over {_MOST_ACTIONS:,} actions. Give it a method legal_actions()")
    return list(product(*parts))
