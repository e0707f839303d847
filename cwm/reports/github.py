"""Findings as annotations of GitHub Actions, which shows each at its line."""

from collections.abc import Iterator
from pathlib import Path

from cwm.reports.finding_text import finding_lines
from cwm.reports.model import Report
from cwm.reports.text import matchup
from cwm.reports.words import one_line

_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY = _MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotations(reports: list[Report], workspace: Path) -> Iterator[str]:
    """A workflow command for each finding: an error, or a warning where --max-cost let the module pass."""
    for report in reports:
        for finding in report.findings:
            suspect, number = report.module.place((finding.lines or [1])[0])
            path, root = Path(suspect.name).resolve(), workspace.resolve()
            file = str(path.relative_to(root) if path.is_relative_to(root) else path)
            place = {"file": file, "line": str(number)} if path.is_file() else {}
            properties = place | {"title": f"cwm: {matchup(report)}"}
            listed = (f"{name}={one_line(text).translate(_PROPERTY)}" for name, text in properties.items())
            level = "error" if report.verdict == "fail" else "warning"
            message = "\n".join(one_line(line[2:]) for line in finding_lines(report, finding))
            yield f"::{level} {','.join(listed)}::{message.translate(_MESSAGE)}"
