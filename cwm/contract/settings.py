"""Everything, besides the module and the game, that decides the result of a check."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from cwm.contract.errors import CwmError

Check = Literal["gate", "search", "play", "hunt"]
Positive = Annotated[int, Meta(gt=0, lt=2**40)]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A count that is None is chosen to suit the game and the engine."""

    checks: Annotated[tuple[Check, ...], Meta(min_length=1)] = ("gate", "search", "play", "hunt")
    gate_games: Positive | None = None
    search_games: Positive | None = None
    play_games: Positive | None = None
    hunt_games: Positive | None = None
    proof_states: Annotated[int, Meta(ge=0, le=20_000_000)] | None = None
    #: The share of the gate's games that the planner plays.
    mix: Annotated[float, Meta(ge=0, le=1)] = 0.0
    simulations: Annotated[int, Meta(gt=0, le=1_000_000)] | None = None
    planner: Literal["uct", "ismcts"] = "uct"
    #: How many states determinized UCT samples for each move.
    samples: Annotated[int, Meta(gt=0, le=1000)] = 4
    seed: int = 0
    engine: Literal["auto", "native", "python"] = "auto"
    layout: Literal["same", "own"] | None = None
    max_cost: Annotated[float, Meta(gt=0, le=0.5)] | None = None
    max_source_bytes: Positive = 1_000_000
    max_call_seconds: Annotated[float, Meta(gt=0)] = 5.0
    max_memory_mib: Positive = 2048
    max_plies: Annotated[int, Meta(gt=0, le=1_000_000)] = 10_000


def settings_from(options: dict[str, Any]) -> Settings:
    """Validate options as a user gave them."""
    try:
        return msgspec.convert(options, Settings)
    except msgspec.ValidationError as error:
        raise CwmError(f"bad setting: {str(error).replace('$.', '')}") from None
