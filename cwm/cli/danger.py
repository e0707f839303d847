"""`cwm danger`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cwm.cli import options
from cwm.cli.files import claim_files, with_imports
from cwm.cli.options import flag, number
from cwm.cli.terminal import progress_bars, show, start_workers
from cwm.contract.errors import CwmError
from cwm.contract.settings import Runtime, Settings, settings_from
from cwm.reports.sheets import sheet
from cwm.storage import kinds, pictures
from cwm.storage.outputs import Output
from cwm.storage.reports import as_json

if TYPE_CHECKING:
    from cwm.analysis import Interval
    from cwm.experiments.rarity import Rarity


def danger(
    context: typer.Context,
    module: Annotated[
        str | None, typer.Argument(help="A rule module, or a game.", show_default=False)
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
    seed: options.Seed = 0,
    engine: options.Engine = None,
    layout: options.Layout = None,
    rewards: options.Rewards = None,
    actions: options.Actions = None,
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
    """Give danger = play cost × (1 - rarity)^N, for a module and a game or for plain numbers."""
    claim_files((json, plot, table), with_imports(module, game, actions, planner))
    if module and game:
        start_workers()
    from cwm.experiments.danger import Question, apply_law, measure_danger
    from cwm.experiments.runs import measuring, task_for
    from cwm.experiments.text import danger_rows, render_danger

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
    if module and game:
        names = set(Settings.__struct_fields__) - {"gate_games"}
        settings = settings_from({name: value for name, value in context.params.items() if name in names})
        task = task_for(module, game, settings, actions)
        runtime = Runtime(jobs, cluster, str(resume) if resume else None)
        with progress_bars() as progress, measuring(task, runtime, progress) as run:
            report = measure_danger(run, question)
    elif module or game or question.rarity is None or question.cost is None:
        raise CwmError("give a MODULE and its --game, or else plain numbers as --rarity and --cost")
    elif fit or equilibrium:
        raise CwmError("--fit and --equilibrium need a MODULE and its --game")
    else:
        report = apply_law(question, question.rarity, question.cost)
    show(render_danger(report))
    if json:
        json.write(as_json(report))
    if table:
        table.write(sheet(danger_rows(report), table.suffix))
    if plot:
        from cwm.experiments.plots import danger_plot

        danger_plot(report, plot)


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
