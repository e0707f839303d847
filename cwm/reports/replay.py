"""A finding as text, a position at a time, from the frames that its report holds."""

import re
from typing import Any

from rich.text import Text

from cwm.contract.finding import Finding, Frame
from cwm.contract.values import brief
from cwm.reports.boards import side_by_side
from cwm.reports.finding_text import headline, suspects
from cwm.reports.model import Report
from cwm.reports.text import matchup
from cwm.reports.words import inert

_SHOWN_LINES = 5


def answer(value: Any) -> str:
    """An answer on a line. JSON made strings of the players' numbers, and this makes numbers of them again."""
    if isinstance(value, dict) and all(re.fullmatch(r"\d{1,3}", str(key)) for key in value):
        value = {int(key): item for key, item in value.items()}
    return brief(value, 600)


def opening(report: Report, number: int) -> Text:
    """What is about to be shown. Findings count from 1."""
    finding = report.findings[number - 1]
    lines = [f"{matchup(report)}, finding {number} of {len(report.findings)}"]
    if finding.deal is not None:
        lines.append(f"deal {finding.deal}")
    if finding.frames and finding.frames[0].ply:
        lines.append(f"The report holds the boards from move {finding.frames[0].ply:,} on.")
    return Text(inert("\n".join(lines)))


def position(report: Report, finding: Finding, frame: Frame, width: int) -> Text:
    """A move, and both boards after it."""
    if frame.action is not None:
        title = f"Move {frame.ply} of {len(finding.actions)}: {answer(frame.action)}"
    elif frame is finding.frames[0] and not frame.ply:
        title = "The start"
    else:
        title = "A state that the planner imagined"
    rows = side_by_side(frame, width - 2, comparable=report.settings.layout == "same")
    return Text("\n").join([Text(inert(title), "bold"), *(Text.assemble("  ", row) for row in rows)])


def ending(report: Report, finding: Finding) -> Text:
    """What was expected, what came, and the suspect lines."""
    lines = [Text(inert(headline(finding)), "bold")]
    for label, value, style in (("expected", finding.expected, "green"), ("got", finding.got, "red")):
        if value is not None:
            lines.append(Text.assemble(f"  {label:<9} ", (inert(answer(value)), style)))
    lines += (Text(inert(f"  {line}")) for line in suspects(report, finding, _SHOWN_LINES))
    return Text("\n").join(lines)
