"""`cwm replay`."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from msgspec.structs import replace
from rich.text import Text

from cwm.cli.files import claim_files
from cwm.cli.options import flag, output
from cwm.cli.report import Module, Stored, chosen_reports, files_behind
from cwm.cli.terminal import show
from cwm.contract.errors import CwmError
from cwm.reports.model import Report
from cwm.reports.replay import ending, opening, position
from cwm.reports.words import count
from cwm.storage import kinds
from cwm.storage.outputs import Output

_PROMPT = "Enter: next   b: back   a number: that move   e: the end   q: quit > "


def replay(
    stored: Stored,
    finding: Annotated[int | None, flag("Which finding, counted from 1. Default: the first.", "N")] = None,
    module: Module = None,
    emit_test: Annotated[
        Output | None, output(kinds.TESTS, "Write the findings as a pytest file instead.")
    ] = None,
) -> None:
    """Step through a finding, the module's board beside the game's. No module is run."""
    reports = [report for report in chosen_reports(stored, module) if report.findings]
    if not reports:
        raise CwmError(f"{module or stored} has no finding, so there is nothing to replay")
    first, number = reports[0], 1 if finding is None else finding
    if not 1 <= number <= len(first.findings):
        raise CwmError(
            f"there is no finding {number}: {first.module.name} has {count(len(first.findings), 'finding')}"
        )
    if emit_test:
        claim_files([emit_test], files_behind(stored, reports))
        if finding is not None:
            reports = [replace(first, findings=[first.findings[number - 1]])]
        _emit(reports, emit_test)
        return
    if reports[1:]:
        show(
            f"{len(reports)} modules have findings, and this is the first. Choose another with --module NAME."
        )
    show(opening(first, number))
    for screen in _screens(first, number):
        show()
        show(screen)


def _screens(report: Report, number: int) -> Iterator[Text]:
    """Every position in turn, or on a terminal those that the user asks for; and then the finding itself."""
    finding, at = report.findings[number - 1], 0
    frames, interactive = finding.frames, sys.stdin.isatty() and sys.stdout.isatty()
    while at < len(frames):
        yield position(report, finding, frames[at], shutil.get_terminal_size((200, 0)).columns)
        try:
            reply = input(_PROMPT).strip().lower() if interactive and frames[at + 1 :] else ""
        except EOFError:
            reply = "q"
        if reply == "q":
            return
        if reply.isdecimal():
            at = min(sum(frame.ply < float(reply) for frame in frames), len(frames) - 1)
        else:
            at = {"": at + 1, "n": at + 1, "b": max(at - 1, 0), "e": len(frames) - 1}.get(reply, at)
    yield ending(report, finding)


def _emit(reports: list[Report], destination: Output) -> None:
    from cwm.reports.regression import pytest_source, testable

    reports = [report for report in reports if testable(report)]
    if not reports:
        raise CwmError("there is no test to write: no finding is about the rules in a module's file")
    for name in (report.module.name for report in reports):
        if not Path(name).is_file():
            raise CwmError(
                f"cannot find {name}, which the test needs. Run this in the folder where the check ran"
            )
    destination.write(pytest_source(reports, destination.path).encode())
    tests = sum(len(testable(report)) for report in reports)
    show(f"Wrote {count(tests, 'test')}. Run: pytest {destination}")
