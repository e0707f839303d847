"""`cwm competence`."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from cwm.cli import llm, options
from cwm.cli.files import claim_files
from cwm.cli.options import flag, number
from cwm.cli.terminal import remark, show
from cwm.reports.words import count
from cwm.storage import kinds, pictures
from cwm.storage.outputs import Output
from cwm.storage.reports import as_json

if TYPE_CHECKING:
    from cwm.synthesis.competence import Cell, Grid

_VERDICTS = {True: "COMPETENT", False: "NOT COMPETENT", None: "UNDECIDED"}


def competence(
    context: typer.Context,
    games: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[GAME...]", help="mnk, connect4, trike, beacon, or sizes such as 'trike(4)'."
        ),
    ] = None,
    wordings: Annotated[str | None, flag("Default: all.", "original,reordered,numbered,renamed")] = None,
    trials: Annotated[int, number("Syntheses for each cell.")] = 3,
    rounds: Annotated[int, number("The most replies in a synthesis.")] = 3,
    examples: llm.Examples = 3,
    plot: Annotated[
        Output | None, options.output(pictures.HEAT_MAP, "Draw the heat map, as PNG, SVG or PDF.")
    ] = None,
    model: llm.ModelName = None,
    base_url: llm.BaseUrl = None,
    llm_command: llm.Command = None,
    temperature: llm.Temperature = None,
    max_tokens: llm.MaxTokens = None,
    timeout: llm.Timeout = 600,
    max_calls: llm.MaxCalls = None,
    transcript: llm.Transcript = None,
    resume: llm.Resume = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    json: Annotated[Output | None, options.json(kinds.COMPETENCE)] = None,
) -> None:
    """Synthesize over game sizes and wordings of the rules. Exits with 0 only if every cell passes."""
    from cwm.synthesis.competence import SIZES, Grid, fill, lay_out
    from cwm.synthesis.refinement import Recipe
    from cwm.synthesis.wordings import WORDINGS

    claim_files((plot, transcript, json))
    chosen = list(WORDINGS) if wordings is None else wordings.replace(",", " ").split()
    cells = lay_out(games or list(SIZES), chosen)
    writer = llm.connect(context.params, model, llm_command)
    ledger = llm.open_ledger(context.params, transcript)
    # No finding can survive as many repairs as there are rounds, so no question is asked.
    recipe = Recipe(rounds=rounds, repairs=rounds, examples=examples, seed=seed)
    grid = Grid(model=writer.name, trials=trials, cells=cells, recipe=recipe, usage=ledger.usage)
    remark(f"{count(len(cells), 'cell')}, and at most {count(len(cells) * trials * rounds, 'call')}.")
    try:
        fill(grid, writer, ledger, jobs, lambda cell: remark(f"{cell.game}, {cell.wording}: {_tally(cell)}"))
    finally:
        if json:
            json.write(as_json(grid))
    title = f"{_VERDICTS[grid.competent]}  {grid.model}"
    show(f"{title}\n")
    show(Text("\n").join(_table(grid)))
    show("\n".join(_remarks(grid)))
    if plot:
        from cwm.synthesis.heat_map import draw

        draw(grid, plot, title)
    raise typer.Exit({True: 0, False: 1, None: 2}[grid.competent])


def _tally(cell: "Cell") -> str:
    rate = cell.rate
    return f"{cell.accepted}/{cell.trials} {100 * rate.low:.0f}–{rate.high:.0%}" if rate else "not run"


def _table(grid: "Grid") -> Iterator[Text]:
    left, width = max(len(cell.game) for cell in grid.cells), 11 + 2 * len(str(grid.trials))
    wordings = dict.fromkeys(cell.wording for cell in grid.cells)
    yield Text(" " * (left + 2) + "".join(wording.center(width) for wording in wordings))
    for game, cells in groupby(grid.cells, lambda cell: cell.game):
        tallies = ((_tally(cell).center(width), _style(cell)) for cell in cells)
        yield Text.assemble(f"  {game:<{left}}", *tallies)


def _style(cell: "Cell") -> str:
    if not cell.trials:
        return "dim"
    if cell.accepted == cell.trials:
        return "white on blue"
    return "white on dark_orange3" if cell.accepted else "white on red"


def _remarks(grid: "Grid") -> Iterator[str]:
    yield "\n  Accepted of tried, with 95% intervals."
    for cell in grid.first_breaks:
        yield f"  First breaks at {cell.game}, {cell.wording}: {cell.problem}"
    if missing := sum(grid.trials - cell.trials for cell in grid.cells):
        yield f"  The budget of calls is spent, with {count(missing, 'trial')} not run."
    yield f"\n{llm.usage_line(grid.usage)}"
