"""Recorded games, as values."""

from typing import Any

from msgspec import Struct


class Line(Struct, omit_defaults=True, kw_only=True):
    """A transition, or with `actions` a whole game. `terminal` and `returns` are about where it ends."""

    format: int | None = None
    game: Any = None
    state: Any = None
    #: The seat that takes `action`, counted from 0; or -1 for chance.
    seat: int | None = None
    legal_actions: list[int | str] | None = None
    action: int | str | None = None
    next_state: Any = None
    actions: list[int | str] | None = None
    #: The same for each of `actions`.
    seats: list[int] | None = None
    terminal: bool | None = None
    returns: dict[int, float] | list[float] | None = None


class Recorded(Struct):
    """Transitions that follow one another, each with the number of its line in the file."""

    steps: list[tuple[int, Line]]
