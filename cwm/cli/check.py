"""`cwm check`."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from cwm.cli import options
from cwm.cli.files import claim_files, with_imports
from cwm.cli.options import flag
from cwm.cli.report import show_reports, write_reports
from cwm.cli.terminal import complain, progress_bars, remark, start_workers
from cwm.contract.errors import CwmError
from cwm.contract.finding import UNCHECKED, Finding
from cwm.reports.agreement import with_partings
from cwm.reports.finding_text import headline
from cwm.reports.github import annotations
from cwm.reports.model import Report
from cwm.reports.words import count, one_line
from cwm.storage import kinds
from cwm.storage.outputs import Output
from cwm.storage.reports import as_json

Count = int | None
_NOT_PASSED_ON = ("modules", "json", "html", "table", "plot", "patch", "emit_test", "verbose")


def check(
    context: typer.Context,
    modules: Annotated[list[str], typer.Argument(metavar="MODULE...", help="Rule modules, or games.")],
    game: options.Game = None,
    trajectories: Annotated[Path | None, flag("Recorded games, to serve as the gate.", "FILE")] = None,
    actions: options.Actions = None,
    path: options.Folders = None,
    require_agreement: Annotated[
        bool, flag("With several modules and no game, fail unless all agree.", None, "--require-agreement")
    ] = False,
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
    precision: Annotated[float | None, flag("Play until the 95% interval is at most 2W wide.", "W")] = None,
    effort: Annotated[float | None, flag("Scale every default budget, as by 0.1 or 20.", "X")] = None,
    search_plies: Annotated[
        Count, flag("Cut each game of the search check after so many moves.", "N")
    ] = None,
    play_limit: Annotated[Count, flag("The most games of play that may stop early.", "N")] = None,
    simulations: Annotated[
        str | None,
        flag(
            "Simulations a move; a cost for each of several. Default: 600, or fewer for slow rules.",
            "N[,N...]",
        ),
    ] = None,
    planner: options.Planner = None,
    samples: options.Samples = None,
    exploration: options.Exploration = None,
    value: Annotated[
        bool, flag("Check value_function, and weigh it against rollouts.", None, "--value")
    ] = False,
    seed: options.Seed = 0,
    engine: options.Engine = None,
    layout: options.Layout = None,
    observations: options.Observations = None,
    rewards: options.Rewards = None,
    game_rewards: options.GameRewards = None,
    payoff_scale: options.PayoffScale = None,
    deals: options.Deals = None,
    odds_tolerance: options.OddsTolerance = None,
    payoff_range: options.PayoffRange = None,
    time_limit: Annotated[
        float | None, flag("Stop, and report on what was done. Default: 60.", "SECONDS")
    ] = None,
    move_seconds: Annotated[
        float | None, flag("What a move takes, for very slow rules. Default: timed.", "S")
    ] = None,
    hunt_parts: Annotated[
        Count, flag("Stop the hunt after so many of its parts, to repeat a stopped check.", "N")
    ] = None,
    max_source_bytes: options.MaxSourceBytes = None,
    max_call_seconds: options.MaxCallSeconds = None,
    max_memory_mib: options.MaxMemoryMib = None,
    max_plies: options.MaxPlies = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    resume: options.Resume = None,
    json: Annotated[Output | None, options.json(kinds.REPORT)] = None,
    html: options.Html = None,
    table: options.Table = None,
    plot: options.Plot = None,
    patch: options.Patch = None,
    verbose: options.Verbose = False,
    emit_test: Annotated[
        Output | None,
        options.output(kinds.TESTS, "Write a pytest file that fails until the module is mended."),
    ] = None,
) -> None:
    """Vet rule modules. Exits with 0 for proved or pass, 1 for fail, and 2 if the check could not be made."""
    inputs = with_imports(*modules, game, trajectories, actions, planner, folders=path or ())
    claim_files((json, html, table, plot, patch, emit_test), inputs)
    if plot and not (game and "play" in (checks or "play")):
        raise CwmError("--plot draws the play cost, so it needs a --game and the play check")
    keywords = {name: value for name, value in context.params.items() if name not in _NOT_PASSED_ON}
    reports, is_interrupted = _check(modules, keywords)
    try:
        if reports:
            show_reports(reports, json.path if json else None, verbose, patch)
        if os.environ.get("GITHUB_ACTIONS") == "true":
            for line in annotations(reports, Path(os.environ.get("GITHUB_WORKSPACE", "."))):
                print(line)
    finally:  # a closed pipe must not cost the files
        if reports:
            if json:
                json.write(as_json(reports if modules[1:] else reports[0]))
            _write_tests(reports, emit_test)
            write_reports(reports, html, table, plot, patch)
    if is_interrupted:
        left = len(modules) - len(reports)
        unchecked = f", with {left:,} of {count(len(modules), 'module')} not checked" * bool(left)
        advice = "The same command goes on." if resume else "With --resume DIR, no work is lost."
        complain(f"interrupted{unchecked}. {advice}")
        raise typer.Exit(130)
    if any(finding.kind == UNCHECKED for report in reports for finding in report.findings):
        raise typer.Exit(2)
    raise typer.Exit(any(report.verdict == "fail" for report in reports))


def _check(modules: list[str], keywords: dict[str, Any]) -> tuple[list[Report], bool]:
    """The reports, and whether Ctrl-C cut them short."""

    def announce(module: object, finding: Finding) -> None:
        remark(one_line(f"First finding in {module}, while the check goes on: {headline(finding)}"))

    start_workers()
    try:
        with progress_bars() as progress:
            progress("load", 0, 1)
            from cwm.api import reports_on

            given = modules if modules[1:] else modules[0]
            return reports_on(given, on_finding=announce, progress=progress, **keywords), False
    except KeyboardInterrupt as interrupt:
        return getattr(interrupt, "reports", []), True


def _write_tests(reports: list[Report], test: Output | None) -> None:
    reports = [with_partings(report, reports) for report in reports]
    if test and any(report.findings for report in reports):
        from cwm.reports.regression import pytest_source

        test.write(pytest_source(reports, test.path).encode())
    elif test:
        complain(f"{test} was not written, since nothing was found to test for")
