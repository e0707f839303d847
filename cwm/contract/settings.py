"""Everything, besides the module and the game, that decides the result of a check."""

import re
from collections.abc import Sequence
from os import PathLike, fspath
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from cwm.contract.errors import CwmError
from cwm.contract.terms import Layout, Rewards

Check = Literal["gate", "search", "play", "hunt"]
Positive = Annotated[int, Meta(gt=0, lt=2**40)]
Finite = Annotated[float, Meta(gt=-1e300, lt=1e300)]
Simulations = Annotated[int, Meta(gt=0, le=1_000_000)]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A count that is None is chosen to suit the game and the engine."""

    checks: Annotated[tuple[Check, ...], Meta(min_length=1)] = ("gate", "search", "play", "hunt")
    gate_games: Positive | None = None
    search_games: Positive | None = None
    play_games: Positive | None = None
    hunt_games: Positive | None = None
    #: How many of the hunt's parts are run. None is all of them.
    hunt_parts: Annotated[int, Meta(ge=0)] | None = None
    #: The most positions that the attempt at a proof may compare.
    proof_positions: Positive | None = None
    #: The share of the gate's games that the planner plays.
    mix: Annotated[float, Meta(ge=0, le=1)] = 0.0
    simulations: Simulations | None = None
    #: Where play is to be measured at several counts of simulations, those. `simulations` is the highest.
    strengths: tuple[Simulations, ...] | None = None
    #: The moves after which each game of the search check is cut.
    search_plies: Positive | None = None
    #: The most games of play that may stop early.
    play_limit: Positive | None = None
    #: Play until the 95% interval is at most twice this wide.
    precision: Annotated[float, Meta(ge=0.0005, le=0.5)] | None = None
    #: A factor on every default budget. None is 1.
    effort: Annotated[float, Meta(ge=0.001, le=100_000)] | None = None
    #: The seconds after which the check stops, and gives its verdict on what was done.
    time_limit: Annotated[float, Meta(gt=0, lt=1e9)] | None = None
    #: What a move takes in CPython, for rules so slow that this is timed.
    move_seconds: Annotated[float, Meta(gt=0, lt=1e6)] | None = None
    #: "uct", "ismcts", or the name of a file that defines `choose`.
    planner: str = "uct"
    #: The weight of doubt in a built-in planner's bounds. None is 1.41.
    exploration: Annotated[float, Meta(ge=0, le=1e6)] | None = None
    #: How many states information-set MCTS samples for each move. None is 64.
    ismcts_samples: Annotated[int, Meta(gt=0, le=100_000)] | None = None
    #: How many states determinized UCT samples for each move.
    samples: Annotated[int, Meta(gt=0, le=1000)] = 4
    #: Whether to check the module's value function, and weigh it against rollouts.
    value: bool | None = None
    seed: int = 0
    engine: Literal["auto", "native", "python"] = "auto"
    #: The terms that the user states: see `Terms`.
    layout: Layout | None = None
    observations: Layout | None = None
    rewards: Rewards | None = None
    game_rewards: Rewards | None = None
    payoff_scale: tuple[Annotated[float, Meta(gt=0, lt=1e300)], Finite] | None = None
    deals: tuple[Annotated[int, Meta(ge=0)], ...] | None = None
    odds_tolerance: Annotated[float, Meta(ge=0, le=0.05)] | None = None
    #: The least and the most that the game can pay a player.
    payoff_range: tuple[Finite, Finite] | None = None
    max_cost: Annotated[float, Meta(gt=0, le=0.5)] | None = None
    max_source_bytes: Positive = 1_000_000
    max_call_seconds: Annotated[float, Meta(gt=0)] = 5.0
    max_memory_mib: Positive = 2048
    max_plies: Annotated[int, Meta(gt=0, le=1_000_000)] = 10_000

    @property
    def own_planner(self) -> bool:
        """Whether the planner is the user's."""
        return self.planner not in ("uct", "ismcts")


def settings_from(options: dict[str, Any]) -> Settings:
    """Validate options as a user gave them. None stands for the default."""
    given = {name: value for name, value in options.items() if value is not None}
    if given.get("value") is False:
        del given["value"]
    if isinstance(given.get("planner"), PathLike):
        given["planner"] = fspath(given["planner"])
    if isinstance(given.get("checks"), str):
        given["checks"] = given["checks"].replace(",", " ").split()
    if given.get("deals") == "in-order":
        given["deals"] = []
    for name in ("payoff_scale", "payoff_range", "deals"):
        if isinstance(given.get(name), str | tuple):
            given[name] = _numbers(name, given[name])
    if isinstance(given.get("simulations"), str | list | tuple):
        strengths = _strengths(given["simulations"])
        given |= {"simulations": strengths[-1], "strengths": strengths if strengths[1:] else None}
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
    for name in ("max_cost", "precision", "strengths") if "play" not in settings.checks else ():
        if getattr(settings, name):
            raise CwmError(f"{'a list of simulations' if name == 'strengths' else name} needs the play check")
    for name in ("precision", "play_limit") if settings.play_games else ():
        if getattr(settings, name):
            raise CwmError(f"{name} and play_games both say when play stops: give one of them")
    if settings.payoff_range and settings.payoff_range[0] >= settings.payoff_range[1]:
        raise CwmError(
            f"bad payoff_range {given['payoff_range']!r}: give the least payoff, and then the most"
        )
    if settings.own_planner:
        _require_planner_file(settings)
    return settings


def _require_planner_file(settings: Settings) -> None:
    if not settings.planner.lower().endswith(".py"):
        raise CwmError(f"bad planner {settings.planner!r}: choose uct, ismcts or a file such as planner.py")
    for name in ("simulations", "exploration", "ismcts_samples", "mix"):
        if getattr(settings, name):
            raise CwmError(f"{name} is for the built-in planners, and {settings.planner} is your own")


def _numbers(name: str, given: str | tuple[Any, ...]) -> list[Any]:
    try:
        return list(msgspec.json.decode(f"[{given}]") if isinstance(given, str) else given)
    except msgspec.DecodeError:
        raise CwmError(f"bad {name} {given!r}: give numbers with commas between them") from None


def _strengths(given: str | Sequence[Any]) -> list[int]:
    words = given.replace(",", " ").split() if isinstance(given, str) else list(map(str, given))
    # "1,000" is a thousand to some people, and two counts to others.
    if not words or not all(re.fullmatch(r"[1-9][0-9]{0,8}", word) for word in words):
        raise CwmError(
            f"bad simulations {given!r}: give a count, or several such as 20,200,2000, with no comma inside one"
        )
    return sorted(set(map(int, words)))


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
