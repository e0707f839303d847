"""Results as a table in a file: CSV, Markdown or LaTeX. In each, a user's text stays text."""

import csv
import re
from io import StringIO

from cwm.reports.cells import Cell, SheetRow, filled, rounded, with_limits
from cwm.reports.finding_text import headline
from cwm.reports.latex import latex
from cwm.reports.model import Play, Report, Search, TreeStates
from cwm.reports.terms_text import fitted_terms
from cwm.reports.text import plays
from cwm.reports.words import one_line

_PLAY = ("simulations", "games", "cost", "low", "high", "confidence")


def sheet(rows: list[SheetRow], suffix: str) -> bytes:
    """Rows that have the same columns, in the format of a file's extension."""
    return FORMATS[suffix](rows).encode()


def report_rows(reports: list[Report]) -> list[SheetRow]:
    """A row for each module and count of simulations."""

    def accuracy(search: Search | None, name: str) -> float | None:
        states: TreeStates | None = getattr(search, name, None)
        return states.accuracy if states and states.states else None

    return [
        {
            "module": report.module.name,
            "game": report.game.name if report.game else None,
            "verdict": report.verdict,
            "gate": report.gate.accuracy if report.gate else None,
            "search": report.search.accuracy if report.search else None,
            **{name: accuracy(report.search, name) for name in ("states_on_module", "states_on_game")},
            **{name: getattr(play, name, None) for name in _PLAY},
            "inconclusive": "yes" if play and play.inconclusive else None,
            "finding": headline(report.findings[0]) if report.findings else None,
            **with_limits("payoff_cost", play.chips if play else None),
            "by_proof": "yes" if play and play.by_proof else None,
            "stopped_by": report.stopped_by,
            "assumed": "; ".join(fitted_terms(report.terms)) or None,
        }
        for report in reports
        for play in list[Play | None](plays(report)) or [None]
    ]


def _csv(rows: list[SheetRow]) -> str:
    def guarded(cell: Cell) -> Cell:
        """A spreadsheet would run text that starts like a formula, and some end a cell at a semicolon."""
        return re.sub(r"""(^|;)(?=[\s"]*[-+=@])""", r"\1'", one_line(cell)) if isinstance(cell, str) else cell

    text = StringIO()
    csv.writer(text, lineterminator="\n").writerows([rows[0], *(map(guarded, row.values()) for row in rows)])
    return text.getvalue()


def _markdown(rows: list[SheetRow]) -> str:
    def shown(cell: Cell) -> str:
        if isinstance(cell, str):
            return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", one_line(cell))
        return f"{rounded(cell):.15g}" if isinstance(cell, float) else "" if cell is None else str(cell)

    columns = filled(rows)
    lines = [
        [name.replace("_", " ") for name in columns],
        ["---" if any(isinstance(cell, str) for cell in cells) else "---:" for cells in columns.values()],
        *([shown(row[name]) for name in columns] for row in rows),
    ]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


FORMATS = {".csv": _csv, ".md": _markdown, ".tex": latex}
