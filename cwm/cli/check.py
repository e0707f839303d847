"""`cwm check`."""

from pathlib import Path
from typing import Annotated

import typer

from cwm.cli import options
from cwm.cli.options import flag
from cwm.cli.terminal import progress_bars, show
from cwm.reports.storage import write_json
from cwm.reports.text import render

Count = int | None


def check(
    context: typer.Context,
    modules: Annotated[list[str], typer.Argument(metavar="MODULE...", help="Rule modules, or games.")],
    game: Annotated[str | None, flag(options.GAME_HELP, "GAME", "--game")] = None,
    actions: Annotated[
        Path | None, flag("A module that translates between the two sides' actions.", "FILE.py")
    ] = None,
    checks: Annotated[str | None, flag("Which checks to run. Default: all.", "gate,search,play,hunt")] = None,
    gate_games: Annotated[Count, flag("Random games in the gate. Default: up to 2,000.", "N")] = None,
    search_games: Annotated[Count, flag("Games of the search check. Default: up to 40.", "N")] = None,
    play_games: Annotated[
        Count, flag("Games to play, in pairs. Default: until the answer is clear.", "N")
    ] = None,
    hunt_games: Annotated[Count, flag("The hunt's budget, as a number of random games.", "N")] = None,
    proof_positions: Annotated[Count, flag("The most transitions that a proof may compare.", "N")] = None,
    mix: Annotated[
        float | None, flag("The share of the gate's games that the planner plays.", "SHARE")
    ] = None,
    max_cost: Annotated[
        float | None, flag("Accept a wrong module whose play cost is shown to be under X.", "X")
    ] = None,
    simulations: options.Simulations = None,
    planner: options.Planner = None,
    samples: Annotated[
        Count, flag("States that determinized UCT samples for a move. Default: 4.", "N")
    ] = None,
    seed: options.Seed = 0,
    engine: options.Engine = None,
    layout: Annotated[
        str | None, flag("Compare the states themselves, or behaviour only.", "same|own")
    ] = None,
    max_source_bytes: Annotated[Count, flag("Default: 1,000,000.", "N")] = None,
    max_call_seconds: Annotated[
        float | None, flag("The time that one call may take. Default: 5.", "S")
    ] = None,
    max_memory_mib: Annotated[Count, flag("The memory that a module may take. Default: 2048.", "N")] = None,
    max_plies: Annotated[Count, flag("The longest game. Default: 10,000.", "N")] = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    resume: options.Resume = None,
    json: options.Json = None,
) -> None:
    """Vet rule modules. Exits with 0 for proved or pass, 1 for fail, and 2 if the check could not be made."""
    from cwm.workers.nursery import Nursery

    Nursery.shared()  # it loads while we do
    from cwm import api

    keywords = {name: value for name, value in context.params.items() if name not in ("modules", "json")}
    with progress_bars() as progress:
        report = api.check(modules[0], progress=progress, **keywords)
    show(render(report, json and str(json)))
    if json:
        write_json(json, report)
    raise typer.Exit(report.verdict == "fail")
