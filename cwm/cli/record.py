"""`cwm record`."""

from typing import Annotated

import typer

from cwm.cli import options
from cwm.cli.files import claim_files, with_imports
from cwm.cli.options import number
from cwm.cli.terminal import progress_bars, show
from cwm.contract.errors import Fault, broken_reference
from cwm.contract.settings import Runtime, settings_from
from cwm.reports.words import count
from cwm.storage import kinds
from cwm.storage.outputs import Output
from cwm.storage.reports import as_json


def record(
    game: Annotated[str, typer.Argument(help=options.GAME_HELP)],
    out: Annotated[Output, options.output(kinds.RECORDING, "The trajectory file to write, as JSON Lines.")],
    games: Annotated[int, number("The number of games.")] = 1000,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    json: Annotated[Output | None, options.json(kinds.RECORDING_SUMMARY)] = None,
) -> None:
    """Write uniformly random games, for `cwm check --trajectories`."""
    claim_files((out, json), with_imports(game))
    from cwm.api import task_for
    from cwm.record import record

    try:
        task = task_for(game, None, settings_from({"seed": seed}))
    except Fault as fault:
        raise broken_reference(game, fault) from None
    with progress_bars() as progress:
        lines = record(task, games, out.path, Runtime(jobs), progress)
    show(f"Wrote {count(games, 'game')} of {task.module.name} to {out}, in {count(lines, 'line')}.")
    if json:
        result = {"format": 1, "game": task.module.name, "games": games, "lines": lines, "seed": seed}
        json.write(as_json(result))
