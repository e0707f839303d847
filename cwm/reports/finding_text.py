"""A finding as text for a terminal."""

from collections.abc import Iterator

from cwm.reports.finding import Finding
from cwm.reports.model import Report
from cwm.reports.words import count

_SHOWN_LINES, _SHOWN_ACTIONS, _SHOWN_ROWS, _SHOWN_COLUMNS = 3, 42, 20, 100


def headline(finding: Finding) -> str:
    """What went wrong and when, in a line."""
    subject = "the module" if finding.function == "import" else finding.function
    message = finding.message.replace("\n", "\\n")
    if finding.function == "import" and finding.kind != "load":
        message += " on import"
    if finding.kind == "load" and finding.message.startswith("raises"):
        message += ", on import"
    if not finding.frames and not finding.actions:
        return f"{subject} {message}"
    when = f"after {count(len(finding.actions), 'move')}" if finding.actions else "at the start"
    if message.startswith("is wrong: "):
        return f"{subject} is wrong {when}: {message.removeprefix('is wrong: ')}"
    return f"{subject} {message}, {when}"


def finding_lines(report: Report, finding: Finding) -> Iterator[str]:
    yield f"  {headline(finding)}"
    if finding.frames and (board := finding.frames[-1].game or finding.frames[-1].module):
        rows = board.splitlines()
        if len(rows) <= _SHOWN_ROWS and max(map(len, rows)) <= _SHOWN_COLUMNS:
            yield from (f"    {row}" for row in rows)
    if finding.deal is not None:
        yield f"    deal   {finding.deal}"
    if finding.actions:
        shown = [str(action) if isinstance(action, int) else repr(action) for action in finding.actions]
        if finding.imagined:
            shown.insert(finding.imagined.after, "(then, in a state that the planner imagined)")
        if len(shown) > _SHOWN_ACTIONS:
            shown[10:-6] = ["…"]
        yield f"    moves  {' '.join(shown)}"
    yield from (f"    {line}" for line in quoted(report, finding.lines[:_SHOWN_LINES]))


def quoted(report: Report, lines: list[int]) -> Iterator[str]:
    """Lines of the module, each after its file and number."""
    for line in lines:
        yield f"{report.module.where(line)}   {report.module.quote(line).strip()[:120]}"
