"""The flags that several commands share, and the refusal of a bad output before any work is spent."""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from cwm.contract.errors import CwmError
from cwm.contract.files import require_writable
from cwm.reports.sheets import FORMATS
from cwm.workers.memory import LEAST_WORKER_MIB


def flag(help: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


def number(help: str, least: int = 1) -> Any:
    return typer.Option(help=help, metavar="N", min=least)


def output(help: str, *names: str, suffixes: Collection[str] = ()) -> Any:
    """A file to write. One that cannot be written is refused before the work starts."""

    def writable(path: Path | None) -> Path | None:
        if path is not None:
            if suffixes:
                require_suffix(path, suffixes)
            require_writable(path)
        return path

    return typer.Option(*names, help=help, metavar="FILE", callback=writable, show_default=False)


def require_distinct(outputs: Sequence[Path | None], inputs: Sequence[str | Path | None] = ()) -> None:
    """Refuse to write over an input, or two outputs to one file."""
    for at, output in enumerate(outputs):
        if output:
            used = (*outputs[:at], *inputs) if output.is_file() else outputs[:at]
            require_none_of(output, used, "the command already uses that file. Choose another name")


def require_none_of(output: Path, files: Iterable[str | Path | None], why: str) -> None:
    names = [str(name) for name in files if name]
    without_class = [re.sub(r"(?<=\.py):.+", "", name) for name in names]
    if output.resolve() in {Path(name).resolve() for name in names + without_class}:
        raise CwmError(f"cannot write {output}: {why}")


def require_suffix(output: Path, suffixes: Collection[str]) -> None:
    if output.suffix.lower() not in suffixes:
        raise CwmError(f"cannot write {output}: its name must end in one of {', '.join(suffixes)}")


GAME_HELP = "A built-in game such as 'beacon(T=6)', a reference module's path, or 'openspiel:NAME(params)'."
TABLE_HELP = "Write the results as a table: .csv, .md or .tex."
PICTURES = (".png", ".svg", ".pdf")

Game = Annotated[str | None, flag(GAME_HELP, "GAME", "--game")]
Json = Annotated[Path | None, output("Write the result as JSON.", "--json")]
Table = Annotated[Path | None, output(TABLE_HELP, suffixes=FORMATS)]
Plot = Annotated[Path | None, output("Draw cost against simulations: .png, .svg or .pdf.", suffixes=PICTURES)]
Patch = Annotated[Path | None, output("Write the edits that mend the module, for git apply.")]
Verbose = Annotated[bool, flag("Add the statistics behind each check's line.", None, "--verbose", "-v")]
Seed = Annotated[int, flag("The seed of every random stream. Default: 0.", "N")]
Jobs = Annotated[int | None, flag("Worker processes. Default: one for each core.", "N")]
Simulations = Annotated[int | None, flag("Simulations a move. Default: 600, or fewer for slow rules.", "N")]
Planner = Annotated[
    str | None,
    flag(
        "Default: uct, determinized where information is hidden. A file defines choose.", "uct|ismcts|FILE.py"
    ),
]
Engine = Annotated[
    str | None,
    flag("Compile the module if possible (default), or else fail, or never.", "auto|native|python"),
]
Cluster = Annotated[str | None, flag("Run the work on this Dask scheduler.", "ADDRESS")]
Resume = Annotated[Path | None, flag("Save the work here as it goes, and go on from what is there.", "DIR")]
Actions = Annotated[Path | None, flag("A module that translates between the two sides' actions.", "FILE.py")]
Samples = Annotated[int | None, flag("States that determinized UCT samples for a move. Default: 4.", "N")]
Layout = Annotated[str | None, flag("Compare the states themselves, or behaviour only.", "same|own")]
Rewards = Annotated[
    str | None, flag("Whether the last get_rewards is the total, or they add up.", "total|step")
]
PayoffRange = Annotated[
    str | None, flag("The least and the most that the game can pay a player.", "LOW,HIGH")
]
MaxSourceBytes = Annotated[int | None, flag("Default: 1,000,000.", "N")]
MaxCallSeconds = Annotated[float | None, flag("The time that one call may take. Default: 5.", "S")]
MaxMemoryMib = Annotated[
    int | None, number("The memory that a module may take. Default: 2048.", least=LEAST_WORKER_MIB)
]
MaxPlies = Annotated[int | None, flag("The longest game. Default: 10,000.", "N")]
