"""`cwm demo`."""

from cwm.cli import options
from cwm.cli.terminal import progress_bars, show, start_workers
from cwm.contract.settings import Runtime
from cwm.reports.text import render
from cwm.storage.reports import write_json


def demo(seed: options.Seed = 0, jobs: options.Jobs = None, json: options.Json = None) -> None:
    """See a module pass its random tests and still lose, in under a minute."""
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
        write_json(json, reports)
