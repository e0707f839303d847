"""`cwm report`."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cwm.cli.files import claim_files
from cwm.cli.options import Html, Patch, Plot, Table, Verbose, flag
from cwm.cli.terminal import complain, remark, show
from cwm.contract.errors import CwmError
from cwm.reports.agreement import with_partings
from cwm.reports.model import Report
from cwm.reports.patch import patch_for
from cwm.reports.sheets import report_rows, sheet
from cwm.reports.table import ranked, render_table
from cwm.reports.text import render
from cwm.reports.words import one_line
from cwm.storage.outputs import Output
from cwm.storage.reports import read_reports

Stored = Annotated[Path, typer.Argument(metavar="REPORT.json", help="A report saved by cwm check --json.")]
Module = Annotated[str | None, flag("Of a batch, only the module with this path or file name.", "NAME")]


def report(
    stored: Stored,
    html: Html = None,
    table: Table = None,
    plot: Plot = None,
    patch: Patch = None,
    module: Module = None,
    verbose: Verbose = False,
) -> None:
    """Show a saved report, or write it as a page, a table, a plot or a patch. No module is run."""
    reports = chosen_reports(stored, module, as_parted=module is not None)
    claim_files((html, table, plot, patch), files_behind(stored, reports))
    if not (html or table or plot or patch):
        show_reports(reports, stored, verbose, is_chosen=module is not None)
    for file in write_reports(reports, html, table, plot, patch):
        show(f"Wrote {file}")


def show_reports(
    reports: list[Report],
    stored: Path | None,
    verbose: bool,
    patch: Output | None = None,
    *,
    is_chosen: bool = False,
) -> None:
    """One report, or a batch's table. With `verbose`, each of the batch's reports follows."""
    text_of = partial(
        render,
        saved_as=stored,
        among_others=is_chosen or bool(reports[1:]),
        patched_in=patch.path if patch else None,
        verbose=verbose,
    )
    show(render_table(reports, verbose=verbose) if reports[1:] else text_of(reports[0]))
    for each in ranked(reports) if verbose and reports[1:] else ():
        show()
        show(text_of(each))


def write_reports(
    reports: list[Report],
    html: Output | None,
    table: Output | None,
    plot: Output | None,
    patch: Output | None,
) -> list[Output]:
    """Gives the files that were written."""
    if html:
        from cwm.reports.html import page

        html.write(page(reports).encode())
    if table:
        table.write(sheet(report_rows(ranked(reports)), table.suffix))
    if plot and (played := [report for report in reports if report.play]):
        from cwm.experiments.plots import strength_plot

        strength_plot(played, plot)
    elif plot:
        complain(f"{plot} was not drawn, since no games were played")
        plot = None
    patch = patch and _write_patch(reports, patch)
    return [file for file in (html, table, plot, patch) if file]


def _write_patch(reports: list[Report], file: Output) -> Output | None:
    content, folder = patch_for(reports)
    if not content:
        complain(f"{file} was not written, since no edit was found")
        return None
    file.write(content)
    if folder != Path.cwd():
        remark(one_line(f"The paths in {file} start from {folder}: run git apply there."))
    return file


def chosen_reports(stored: Path, module: str | None, *, as_parted: bool = True) -> list[Report]:
    """Every report in a file, or the one of a module. With `as_parted`, partings from other modules are findings."""
    batch = read_reports(stored)
    reports = [with_partings(report, batch) for report in batch] if as_parted else batch
    if module is None:
        return reports
    paths = [(Path(report.module.name), report) for report in reports]
    exact = [report for report in reports if module in (report.module.name, report.module.spec)]
    matches = exact[:1] or [report for path, report in paths if module in (path.name, path.stem)]
    if len(matches) != 1:
        names = [report.module.name for report in matches or reports]
        raise CwmError(
            f"{stored} has {'more than one' if matches else 'no'} module named {module}. "
            f"Choose among {', '.join(names[:10])}{', …' * (len(names) > 10)}"
        )
    return matches


def files_behind(stored: Path, reports: list[Report]) -> Iterator[str]:
    """A stored report, and the files that it names."""
    yield str(stored)
    for each in reports:
        for subject in filter(None, (each.module, each.game, each.trajectories, each.actions, each.planner)):
            yield from (subject.name, *(file.name for file in subject.imports))
