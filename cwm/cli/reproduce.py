"""`cwm reproduce`."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from msgspec.structs import asdict

from cwm.cli import options
from cwm.cli.files import claim_files
from cwm.cli.options import flag
from cwm.cli.terminal import progress_bars, show, start_workers
from cwm.contract.errors import CwmError
from cwm.contract.settings import Runtime
from cwm.reports.sheets import sheet
from cwm.storage import kinds
from cwm.storage.outputs import Output
from cwm.storage.reports import as_json

_NAMES = "headline, caps, reach, tictactoe, coverage, raises, equilibrium, beacon or masked. Default: all."


def reproduce(
    out: Annotated[Path, flag("The folder for each experiment's CSV, JSON and plot.", "DIR")],
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help=_NAMES)] = None,
    quick: Annotated[
        bool, flag("Play fewer games. Exact figures stay as they are.", None, "--quick")
    ] = False,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    resume: options.Resume = None,
    json: Annotated[Output | None, options.json(kinds.REPRODUCTION)] = None,
    table: Annotated[Output | None, options.table(kinds.REPRODUCTION_TABLE)] = None,
    plot_format: Annotated[Literal["png", "svg", "pdf"], typer.Option(help="The plots' format.")] = "png",
) -> None:
    """Run the experiments of arXiv:2607.14169, and set each result beside the paper's."""
    runtime = Runtime(jobs, cluster, str(resume) if resume else None)
    start_workers()
    from cwm.experiments.reproduce import chosen, outputs_of, run
    from cwm.experiments.results import as_table
    from cwm.experiments.runs import Reproduction

    names, results = chosen(names or ()), []
    if out.exists() and not out.is_dir():
        raise CwmError(f"cannot write into {out}: it is not a folder")
    out.mkdir(parents=True, exist_ok=True)  # first, since the other outputs may be in it
    claim_files([*(each for name in names for each in outputs_of(name, out, plot_format)), json, table])
    for name in names:
        with progress_bars() as progress:
            results.append(run(name, Reproduction(runtime, quick, seed, progress), out, plot_format))
        show(f"{name}: {results[-1].title}")
        show(as_table(results[-1]))
    if json:
        json.write(as_json(results))
    if table:
        rows = [{"experiment": each.name} | asdict(row) for each in results for row in each.rows]
        table.write(sheet(rows, table.suffix))
    show(f"Each is in {out}, as CSV, JSON and a plot.")
