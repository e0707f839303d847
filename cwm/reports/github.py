"""Findings as annotations of GitHub Actions, which shows each at its line."""

from collections.abc import Iterator
from pathlib import Path

from cwm.contract.finding import Finding
from cwm.reports.finding_text import finding_lines, headline
from cwm.reports.model import Report
from cwm.reports.text import matchup
from cwm.reports.words import one_line

#: GitHub shows so many errors of a step, and as many warnings. The rest appear only in the log.
_SHOWN = 10
_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY = _MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotations(reports: list[Report], workspace: Path) -> Iterator[str]:
    """A workflow command for each finding: an error, or a warning where --max-cost let the module pass.

    Where there are too many to be shown, the last one that is shown lists the rest.
    """
    for level, failed in (("error", True), ("warning", False)):
        found = _by_use([report for report in reports if (report.verdict == "fail") == failed])
        commands = [_annotation(level, report, finding, workspace) for report, finding in found]
        if len(found) > _SHOWN:
            commands.insert(_SHOWN - 1, _overflow(level, found[_SHOWN - 1 :]))
        yield from commands


def _by_use(reports: list[Report]) -> list[tuple[Report, Finding]]:
    """Every module's first finding comes before any second one, and among equals those that have an edit."""
    found = [(rank, report, finding) for report in reports for rank, finding in enumerate(report.findings)]
    found.sort(key=lambda each: (each[0], each[2].edit is None))
    return [(report, finding) for _, report, finding in found]


def _annotation(level: str, report: Report, finding: Finding, workspace: Path) -> str:
    suspect, number = report.module.place((finding.lines or [1])[0])
    path, root = Path(suspect.name).resolve(), workspace.resolve()
    file = str(path.relative_to(root) if path.is_relative_to(root) else path)
    place = {"file": file, "line": str(number)} if path.is_file() else {}
    lines = [line[2:] for line in finding_lines(report, finding)]
    return _command(level, place | {"title": f"cwm: {matchup(report)}"}, lines)


def _overflow(level: str, rest: list[tuple[Report, Finding]]) -> str:
    title = f"cwm: {len(rest):,} more findings, which this step's log has in full"
    return _command(
        level, {"title": title}, [f"{report.module.name}: {headline(each)}" for report, each in rest]
    )


def _command(level: str, properties: dict[str, str], lines: list[str]) -> str:
    listed = (f"{name}={one_line(text).translate(_PROPERTY)}" for name, text in properties.items())
    message = "\n".join(map(one_line, lines))
    return f"::{level} {','.join(listed)}::{message.translate(_MESSAGE)}"
