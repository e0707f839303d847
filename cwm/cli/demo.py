"""`cwm demo`."""

from typing import Annotated

from cwm.cli import options
from cwm.cli.files import claim_files
from cwm.cli.terminal import progress_bars, show, start_workers
from cwm.contract.settings import Runtime
from cwm.reports.text import render
from cwm.storage import kinds
from cwm.storage.outputs import Output
from cwm.storage.reports import as_json


def demo(
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    json: Annotated[Output | None, options.json(kinds.REPORT)] = None,
) -> None:
    """See a module pass its random tests and still lose, in under a minute."""
    claim_files([json])
    start_workers()
    from cwm.demo.story import tell

    reports = []
    with progress_bars() as progress:
        for part in tell(seed, Runtime(jobs), progress):
            show(part if isinstance(part, str) else render(part))
            show()
            if not isinstance(part, str):
                reports.append(part)
    if json:
        json.write(as_json(reports))
