"""Everything, besides the module and the game, that decides the result of a check."""

from typing import Annotated, Any, Literal, get_args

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
    #: The most positions that the attempt at a proof may compare.
    proof_positions: Positive | None = None
    #: The share of the gate's games that the planner plays.
    mix: Annotated[float, Meta(ge=0, le=1)] = 0.0
    simulations: Annotated[int, Meta(gt=0, le=1_000_000)] | None = None
    planner: Literal["uct", "ismcts"] = "uct"
    #: How many states determinized UCT samples for each move.
    samples: Annotated[int, Meta(gt=0, le=1000)] = 4
    seed: int = 0
    engine: Literal["auto", "native", "python"] = "auto"
    layout: Literal["same", "own"] | None = None
    #: What a string-dialect module's get_rewards gives: its final answer decides, or its answers add up.
    rewards: Literal["total", "step"] | None = None
    max_cost: Annotated[float, Meta(gt=0, le=0.5)] | None = None
    max_source_bytes: Positive = 1_000_000
    max_call_seconds: Annotated[float, Meta(gt=0)] = 5.0
    max_memory_mib: Positive = 2048
    max_plies: Annotated[int, Meta(gt=0, le=1_000_000)] = 10_000


def settings_from(options: dict[str, Any]) -> Settings:
    """Validate options as a user gave them. None stands for the default."""
    given = {name: value for name, value in options.items() if value is not None}
    if isinstance(given.get("checks"), str):
        given["checks"] = given["checks"].replace(",", " ").split()
    try:
        settings = msgspec.convert(given, Settings)
    except msgspec.ValidationError as error:
        problem, _, name = str(error).partition(" - at `$.")
        name = name.rstrip("`").partition("[")[0]
        if name == "checks":
            problem = f"choose among {', '.join(get_args(Check))}"
        raise CwmError(
            f"bad {name} {given[name]!r}: {problem}" if name else f"bad setting: {problem}"
        ) from None
    if settings.max_cost and "play" not in settings.checks:
        raise CwmError("max_cost needs the play check")
    return settings


class Runtime(Struct, frozen=True):
    """Where the work runs and is saved. None of this changes a result."""

    #: The number of local workers; by default, one for each core.
    jobs: int | None = None
    #: The address of a Dask scheduler.
    cluster: str | None = None
    #: A folder in which finished units are kept.
    resume: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and not (isinstance(self.jobs, int) and 1 <= self.jobs <= 1024):
            raise CwmError(f"jobs must be from 1 to 1024, not {self.jobs!r}")
