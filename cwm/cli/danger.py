"""`cwm danger`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cwm.cli import options
from cwm.cli.files import claim_files, with_imports
from cwm.cli.options import flag, number
from cwm.cli.terminal import complain, progress_bars, show, start_workers
from cwm.contract.errors import CwmError
from cwm.contract.settings import Runtime, Settings, settings_from
from cwm.reports.sheets import sheet
from cwm.storage import kinds, pictures
from cwm.storage.outputs import Output
from cwm.storage.reports import as_json

if TYPE_CHECKING:
    from cwm.analysis import Interval
    from cwm.experiments.danger import DangerReport
    from cwm.experiments.rarity import Rarity


def danger(
    context: typer.Context,
    modules: Annotated[
        list[str] | None,
        typer.Argument(metavar="[MODULE]...", help="Rule modules, or games.", show_default=False),
    ] = None,
    game: options.Game = None,
    gate_games: Annotated[int, number("Random games in the gate.", least=0)] = 2000,
    target: Annotated[float, typer.Option(metavar="X", help="The danger to get under.")] = 0.01,
    rarity: Annotated[str | None, flag("Take the rarity as given.", "X|X,LOW,HIGH|HITS/GAMES")] = None,
    cost: Annotated[
        str | None, flag("Take the play cost as given.", "X|X,LOW,HIGH", "--cost", "--play-cost")
    ] = None,
    rarity_by: Annotated[
        Literal["enumeration", "sampling", "splitting"] | None,
        flag("By enumeration, sampling or splitting. Default: the first that serves.", "METHOD"),
    ] = None,
    rarity_games: Annotated[int | None, number("Random games to sample. Default: up to 1,000,000.")] = None,
    play_games: Annotated[int | None, flag("Games to play, in pairs. Default: up to 1,000.", "N")] = None,
    fit: Annotated[bool, flag("Run gates of several sizes, fit the law and test it.", None, "--fit")] = False,
    equilibrium: Annotated[
        bool | None,
        flag("Solve the module, and exploit that. Default: in small games of hidden information."),
    ] = None,
    simulations: options.Simulations = None,
    planner: options.Planner = None,
    samples: options.Samples = None,
    exploration: options.Exploration = None,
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
    actions: options.Actions = None,
    path: options.Folders = None,
    max_source_bytes: options.MaxSourceBytes = None,
    max_call_seconds: options.MaxCallSeconds = None,
    max_memory_mib: options.MaxMemoryMib = None,
    max_plies: options.MaxPlies = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    resume: options.Resume = None,
    json: Annotated[Output | None, options.json(kinds.DANGER)] = None,
    plot: Annotated[
        Output | None, options.output(pictures.DANGER_PLOT, "Draw the curve: .png, .svg or .pdf.")
    ] = None,
    table: Annotated[Output | None, options.table(kinds.DANGER_TABLE)] = None,
) -> None:
    """Give danger = play cost × (1 - rarity)^N, for modules and a game or for plain numbers."""
    modules, folders = modules or [], path or []
    claim_files((json, plot, table), with_imports(*modules, game, actions, planner, folders=folders))
    if modules and game:
        start_workers()
    from cwm.experiments.danger import Question, apply_law, measure_each
    from cwm.running.request import Request

    question = Question(
        gate_games=gate_games,
        target=target,
        rarity=None if rarity is None else _given_rarity(rarity),
        cost=None if cost is None else _given("--cost", cost),
        method=rarity_by,
        rarity_games=rarity_games,
        fit=fit,
        equilibrium=equilibrium,
    )
    reports: list[DangerReport] = []
    if modules and game:
        names = set(Settings.__struct_fields__) - {"gate_games"}
        settings = settings_from({name: value for name, value in context.params.items() if name in names})
        request = Request(game, settings, actions, path=tuple(folders))
        runtime = Runtime(jobs, cluster, str(resume) if resume else None)
        try:
            with progress_bars() as progress:
                for result in measure_each(modules, request, runtime, question, progress):
                    if isinstance(result, CwmError):
                        complain(str(result))
                    else:
                        reports.append(result)
        finally:  # Ctrl-C must not cost the modules that are done
            _put_out(reports, json, plot, table, is_batch=bool(modules[1:]))
        raise typer.Exit(2 if len(reports) < len(modules) else 0)
    if modules or game or question.rarity is None or question.cost is None:
        raise CwmError("give a MODULE and its --game, or else plain numbers as --rarity and --cost")
    if fit or equilibrium:
        raise CwmError("--fit and --equilibrium need a MODULE and its --game")
    _put_out([apply_law(question, question.rarity, question.cost)], json, plot, table, is_batch=False)


def _put_out(
    reports: list["DangerReport"],
    json: Output | None,
    plot: Output | None,
    table: Output | None,
    *,
    is_batch: bool,
) -> None:
    from cwm.experiments.text import danger_rows, render_danger, render_dangers

    if not reports:
        return
    show(render_dangers(reports) if is_batch else render_danger(reports[0]))
    if json:
        json.write(as_json(reports if is_batch else reports[0]))
    if table:
        rows = [row for report in reports for row in danger_rows(report, whole_curve=not is_batch)]
        table.write(sheet(rows, table.suffix))
    if plot:
        from cwm.experiments.plots import danger_plot

        danger_plot(reports, plot)


def _given(name: str, text: str) -> "Interval":
    from cwm.analysis import Interval

    try:
        numbers = [float(part) for part in text.split(",")]
        estimate, low, high = numbers * 3 if len(numbers) == 1 else numbers
    except ValueError:
        raise CwmError(f"cannot read {name} {text!r}: give a number, or ESTIMATE,LOW,HIGH") from None
    return Interval(estimate, low, high)


def _given_rarity(text: str) -> "Rarity":
    from cwm.analysis import clopper_pearson
    from cwm.experiments.rarity import CONFIDENCE, Rarity

    if "/" not in text:
        return Rarity(_given("--rarity", text), "given")
    try:
        hits, games = map(int, text.split("/"))
    except ValueError:
        raise CwmError(f"cannot read --rarity {text!r}: give two whole numbers, as in 76/3000") from None
    return Rarity(clopper_pearson(hits, games, CONFIDENCE), "given", games, hits)
