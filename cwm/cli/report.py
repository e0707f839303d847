"""`cwm report`."""

from pathlib import Path
from typing import Annotated

import typer

from cwm.cli.options import flag, output
from cwm.cli.outputs import require_none_of
from cwm.cli.terminal import show
from cwm.contract.errors import CwmError
from cwm.contract.files import write_atomically
from cwm.reports.model import Report
from cwm.reports.storage import read_reports
from cwm.reports.table import render_table
from cwm.reports.text import render

Stored = Annotated[Path, typer.Argument(metavar="REPORT.json", help="A report saved by cwm check --json.")]
Module = Annotated[str | None, flag("Of a batch, only the module with this path or file name.", "NAME")]


def report(
    stored: Stored,
    html: Annotated[Path | None, output("Write the report as one HTML file.", "--html")] = None,
    module: Module = None,
) -> None:
    """Show a saved report, as text or as a page. No module is run."""
    reports = chosen_reports(stored, module)
    if html is None:
        show(render_table(reports) if reports[1:] else render(reports[0], stored))
        return
    from cwm.reports.html import page

    refuse_to_overwrite(html, stored, reports)
    write_atomically(html, page(reports).encode())
    show(f"Wrote {html}")


def chosen_reports(stored: Path, module: str | None) -> list[Report]:
    """Every report in a file, or the one of a module."""
    reports = read_reports(stored)
    if module is None:
        return reports
    matches = [report for report in reports if report.module.name == module][:1] or [
        report
        for report in reports
        if module in (Path(report.module.name).name, Path(report.module.name).stem)
    ]
    if len(matches) != 1:
        names = [report.module.name for report in matches or reports]
        raise CwmError(
            f"{stored} has {'more than one' if matches else 'no'} module named {module}. "
            f"Choose among {', '.join(names[:10])}{', …' * (len(names) > 10)}"
        )
    return matches


def refuse_to_overwrite(target: Path, stored: Path, reports: list[Report]) -> None:
    subjects = (each for r in reports for each in (r.module, r.game, r.trajectories, r.actions) if each)
    inputs = [str(stored), *(subject.name for subject in subjects)]
    require_none_of(target, inputs, "it is the report, or a file that it names. Choose another file")
