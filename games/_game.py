"""What every built-in game has in common."""

import json
import re
from abc import ABC, abstractmethod
from dataclasses import Field, dataclass, field, fields
from textwrap import fill
from typing import ClassVar, TypedDict

from cwm.contract.errors import CwmError

_CONVENTIONS = """
    There are two players, 1 and 2, and player 1 moves first. {states} Unless a rule below says otherwise, every
    action passes the turn to the other player, the one that ends the game included. No action is legal after
    the end, and both returns are 0 before it.
"""
_STATES = 'A state is {"board": [ints], "current_player": 1 or 2}, and an action is an int.'


class State(TypedDict):
    board: list[int]
    current_player: int


def parameter(default: int, *, low: int, high: int) -> int:
    """A field of a game that users may set, from `low` to `high`."""
    return field(default=default, metadata={"limits": (low, high)})


def zero_sum(first: int) -> dict[int, float]:
    """The returns where player 1 gains what player 2 loses."""
    return {1: float(first), 2: float(-first)}


def sign(lead: int) -> int:
    """What player 1 is paid in a game that goes to whoever leads."""
    return 1 if lead > 0 else -1 if lead < 0 else 0


def _reflow(paragraph: str) -> str:
    items = re.split(r"\n\s*(?=- )", paragraph.strip())
    return "\n".join(
        fill(" ".join(item.split()), 100, subsequent_indent="  " * item.startswith("- ")) for item in items
    )


@dataclass(frozen=True)
class Game(ABC):
    """Rules in the board dialect, as methods. The fields are the parameters.

    The first line of a subclass's docstring is its summary. A game with hidden information adds
    `initial_states`, `observation` and `infer_states`.
    """

    #: What each number of the board means, for boards that are best drawn as a table.
    slots: ClassVar[tuple[str, ...]] = ()
    #: The name of the game's tuned kernel in `cwm.games.kernels`. A variant has other rules, and does not inherit it.
    kernel: ClassVar[str | None] = None

    def __post_init__(self) -> None:
        for setting in self.parameters():
            value = getattr(self, setting.name)
            low, high = setting.metadata["limits"]
            if type(value) is not int or not low <= value <= high:
                raise CwmError(
                    f"{self.name}: {setting.name} must be a whole number from {low} to {high}, not {value!r}"
                )

    @classmethod
    def parameters(cls) -> list[Field[int]]:
        """The fields that users may set, in order."""
        return [setting for setting in fields(cls) if setting.init]

    @property
    def name(self) -> str:
        """The name of the game, which is that of its file."""
        return type(self).__module__.rpartition(".")[2]

    @property
    def spec(self) -> str:
        """The name, with the parameters that are not at their defaults. `find` reads it back."""
        changed = [
            f"{setting.name}={getattr(self, setting.name)}"
            for setting in self.parameters()
            if getattr(self, setting.name) != setting.default
        ]
        return f"{self.name}({','.join(changed)})" if changed else self.name

    @property
    def summary(self) -> str:
        """The game in one line."""
        return (type(self).__doc__ or "").partition("\n")[0]

    @property
    def hidden(self) -> bool:
        """Whether a player sees less than the whole board."""
        return hasattr(self, "observation")

    @property
    def payoff_bounds(self) -> tuple[float, float]:
        """The least and the most that a player can be paid."""
        return -1.0, 1.0

    @abstractmethod
    def initial_state(self) -> State:
        """The first state; of several deals, the first in lexicographic order."""

    @abstractmethod
    def legal_actions(self, state: State) -> list[int]:
        """The actions in ascending order; none after the end."""

    @abstractmethod
    def apply_action(self, state: State, action: int) -> State:
        """The state after a legal action."""

    @abstractmethod
    def is_terminal(self, state: State) -> bool:
        """Whether the game is over."""

    @abstractmethod
    def returns(self, state: State) -> dict[int, float]:
        """Each player's payoff; 0 before the end."""

    @abstractmethod
    def paragraphs(self) -> list[str]:
        """The part of `text` that is particular to this game. Only a leading "- " keeps a line break."""

    def text(self, *, states: bool = True) -> str:
        """The whole rules: enough to write a module that matches exactly. `states` lays down the board dialect's."""
        first = self.initial_state()
        if states:
            start = f"The initial state is {json.dumps(first)}."
        else:
            start = f"{'In the first deal, the' if self.hidden else 'The'} board starts as {first['board']}."
        conventions = _CONVENTIONS.format(states=_STATES if states else "")
        return "\n\n".join(map(_reflow, [conventions, *self.paragraphs(), start]))

    def draw(self, board: list[int]) -> str:
        """A board as lines of text. One of the wrong length is shown as it is."""
        return self.picture(board) if len(board) == len(self.initial_state()["board"]) else str(board)

    def picture(self, board: list[int]) -> str:
        """A board of the right length, whatever its values, as lines of text."""
        if not self.slots:
            return str(board)
        width = max(map(len, self.slots))
        return "\n".join(f"{slot:<{width}} {cell!r:>3}" for slot, cell in zip(self.slots, board, strict=True))
