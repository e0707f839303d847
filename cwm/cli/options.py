"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from cwm.storage import kinds, pictures
from cwm.storage.outputs import Kind, Output
from cwm.workers.memory import LEAST_WORKER_MIB


def flag(help: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


def number(help: str, least: int = 1) -> Any:
    return typer.Option(help=help, metavar="N", min=least)


def output(kind: Kind, help: str, *names: str) -> Any:
    """A file to write. The command claims it before the work starts."""
    return typer.Option(
        *names, help=help, metavar="FILE", parser=lambda name: Output(Path(name), kind), show_default=False
    )


def json(kind: Kind) -> Any:
    return output(kind, "Write the result as JSON.", "--json")


def table(kind: Kind) -> Any:
    return output(kind, "Write the results as a table: .csv, .md or .tex.")


GAME_HELP = "A built-in game such as 'beacon(T=6)', a reference module's path, or 'openspiel:NAME(params)'."

Game = Annotated[str | None, flag(GAME_HELP, "GAME", "--game")]
Html = Annotated[Output | None, output(kinds.PAGE, "Write the report as one HTML page.", "--html")]
Table = Annotated[Output | None, table(kinds.REPORT_TABLE)]
Plot = Annotated[
    Output | None, output(pictures.STRENGTH_PLOT, "Draw cost against simulations: .png, .svg or .pdf.")
]
Patch = Annotated[Output | None, output(kinds.PATCH, "Write the edits that mend the module, for git apply.")]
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
Exploration = Annotated[float | None, flag("The built-in planner's constant. Default: 1.41.", "C")]
Folders = Annotated[
    list[Path] | None, flag("A folder from which files may be imported. Repeatable.", "DIR", "--path")
]
Layout = Annotated[str | None, flag("Compare the states themselves, or behaviour only.", "same|own")]
Observations = Annotated[
    str | None, flag("Whether two environments must give equal observations.", "same|own")
]
Rewards = Annotated[
    str | None, flag("Whether the last get_rewards is the total, or they add up.", "total|step")
]
GameRewards = Annotated[str | None, flag("The same for a game in the string dialect.", "total|step")]
PayoffScale = Annotated[
    str | None, flag("The game pays FACTOR times the module, plus OFFSET.", "FACTOR,OFFSET")
]
Deals = Annotated[
    str | None, flag("For each of the game's deals, the number of the module's.", "in-order|N,N...")
]
OddsTolerance = Annotated[float | None, flag("How far rounded odds may be from the game's.", "X")]
PayoffRange = Annotated[
    str | None, flag("The least and the most that the game can pay a player.", "LOW,HIGH")
]
MaxSourceBytes = Annotated[int | None, flag("Default: 1,000,000.", "N")]
MaxCallSeconds = Annotated[float | None, flag("The time that one call may take. Default: 5.", "S")]
MaxMemoryMib = Annotated[
    int | None, number("The memory that a module may take. Default: 2048.", least=LEAST_WORKER_MIB)
]
MaxPlies = Annotated[int | None, flag("The longest game. Default: 10,000.", "N")]
