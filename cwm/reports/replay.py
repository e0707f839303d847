"""A finding as text, a position at a time, from the frames that its report holds."""

import re
from itertools import zip_longest
from typing import Any

from rich.text import Text

from cwm.contract.values import brief
from cwm.reports.boards import Piece, marked
from cwm.reports.finding import Finding, Frame
from cwm.reports.finding_text import headline, quoted
from cwm.reports.model import Report
from cwm.reports.text import matchup
from cwm.reports.words import inert

_SHOWN_LINES = 5
_GAP = 6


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
    """The module's board beside the game's, or above it if they do not fit. Carets point to what differs."""
    if frame.action is not None:
        title = f"Move {frame.ply} of {len(finding.actions)}: {answer(frame.action)}"
    elif frame is finding.frames[0] and not frame.ply:
        title = "The start"
    else:
        title = "A state that the planner imagined"
    mine, true = marked(frame, comparable=report.settings.layout == "same")
    left = _column("module", mine, "bold red")
    right = _column("game", true, "bold green") if frame.game is not None else []
    span = max(row.cell_len for row, _ in left) + _GAP
    if right and 2 + span + max(row.cell_len for row, _ in right) > width:
        left, right = left + right, []
    lines = [Text(inert(title), "bold")]
    for sides in zip_longest(left, right, fillvalue=(Text(), Text())):
        rows, carets = zip(*sides, strict=True)
        for one, other in [rows, carets] if any(caret.plain.strip() for caret in carets) else [rows]:
            lines.append(Text.assemble("  ", one, " " * (span - one.cell_len), other))
            lines[-1].rstrip()
    return Text("\n").join(lines)


def _column(name: str, pieces: list[Piece], style: str) -> list[tuple[Text, Text]]:
    """Each row of a drawing, with the row of carets that goes under it."""
    board, carets = Text.assemble((name, "dim"), "\n"), Text("\n")
    for text, differs in pieces or [Piece("(no state)", False)]:
        board.append(text, style if differs else None)
        carets.append(re.sub(".", "^" if differs else " ", text), style if differs else None)
    return list(zip(board.split(allow_blank=True), carets.split(allow_blank=True), strict=True))


def ending(report: Report, finding: Finding) -> Text:
    """What was expected, what came, and the suspect lines."""
    lines = [Text(inert(headline(finding)), "bold")]
    for label, value, style in (("expected", finding.expected, "green"), ("got", finding.got, "red")):
        if value is not None:
            lines.append(Text.assemble(f"  {label:<9} ", (inert(answer(value)), style)))
    lines += (Text(inert(f"  {line}")) for line in quoted(report, finding.lines[:_SHOWN_LINES]))
    return Text("\n").join(lines)
