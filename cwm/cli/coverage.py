"""`cwm coverage`."""

from typing import Annotated, Literal

import typer

from cwm.cli import options
from cwm.cli.files import claim_files, with_imports
from cwm.cli.options import flag, number
from cwm.cli.terminal import progress_bars, show, start_workers
from cwm.contract.settings import Runtime, settings_from
from cwm.reports.sheets import sheet
from cwm.storage import kinds
from cwm.storage.outputs import Output
from cwm.storage.reports import as_json


def coverage(
    game: Annotated[str, typer.Argument(help=options.GAME_HELP)],
    gate_games: Annotated[int, number("Random games in the gate.")] = 2000,
    perfect_recall: Annotated[
        bool, flag("Key a set by all that its player has seen and done.", None, "--perfect-recall")
    ] = False,
    over: Annotated[
        Literal["all", "planner", "equilibrium"],
        typer.Option(help="Cover all sets, or those that this play reaches."),
    ] = "all",
    delta: Annotated[float, typer.Option(metavar="X", help="The chance that a bound may fail.")] = 0.05,
    max_states: Annotated[int, number("The most states to enumerate.")] = 200_000,
    planner_games: Annotated[int, number("Games for --over planner.")] = 200,
    simulations: options.Simulations = None,
    planner: options.Planner = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    json: Annotated[Output | None, options.json(kinds.COVERAGE)] = None,
    table: Annotated[Output | None, options.table(kinds.COVERAGE_TABLE)] = None,
) -> None:
    """Count the random games that meet every information set of a game, and what a gate of N bounds."""
    claim_files((json, table), with_imports(game, planner))
    settings = settings_from({"simulations": simulations, "planner": planner, "seed": seed})
    start_workers()
    from cwm.experiments.coverage import measure_coverage
    from cwm.experiments.runs import measurable, measuring
    from cwm.experiments.text import coverage_rows, render_coverage
    from cwm.running.request import Request

    task = measurable(game, Request(None, settings))
    with progress_bars() as progress, measuring(task, Runtime(jobs), progress) as run:
        report = measure_coverage(
            run,
            gate_games,
            delta=delta,
            perfect_recall=perfect_recall,
            over=over,
            planner_games=planner_games,
            max_states=max_states,
        )
    show(render_coverage(report))
    if json:
        json.write(as_json(report))
    if table:
        table.write(sheet(coverage_rows(report), table.suffix))
