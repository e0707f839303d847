"""Results as a table in a file: CSV, Markdown or LaTeX. In each, a user's text stays text."""

import csv
import re
from collections.abc import Callable
from io import StringIO

from cwm.reports.finding_text import headline
from cwm.reports.model import Play, Report, Search, TreeStates
from cwm.reports.text import plays
from cwm.reports.words import one_line

Cell = str | int | float | None
SheetRow = dict[str, Cell]

_PLAY = ("simulations", "games", "cost", "low", "high", "confidence")
_SYMBOLS = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "<": "less", ">": "greater", "|": "bar"}
_LATEX = str.maketrans(
    {symbol: rf"\text{name}{{}}" for symbol, name in _SYMBOLS.items()}
    | {symbol: "\\" + symbol for symbol in "&%$#_{}"}
    | {symbol: "{" + symbol + "}" for symbol in "[*`"}  # these would join what stands before them
)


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


def _typeset(
    rows: list[SheetRow], escape: Callable[[str], str], math: str
) -> tuple[list[list[str]], list[bool]]:
    """The headings and cells as text, and which columns hold numbers. Empty columns are left out."""

    def shown(cell: Cell) -> str:
        if isinstance(cell, float):  # an accuracy is never rounded up to 1
            cell = cell if 0.9999 < cell < 1 else float(f"{cell:.4g}")
            return (math if cell < 0 else "{}").format(f"{cell:.12g}")
        return "" if cell is None else escape(one_line(str(cell)))

    names = [name for name in rows[0] if any(row[name] is not None for row in rows)]
    headings = [name.replace("_", " ") for name in names]
    lines = [headings, *([shown(row[name]) for name in names] for row in rows)]
    return lines, [not any(isinstance(row[name], str) for row in rows) for name in names]


def _markdown(rows: list[SheetRow]) -> str:
    lines, numeric = _typeset(rows, lambda text: re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text), "{}")
    lines.insert(1, ["---:" if right else "---" for right in numeric])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _latex(rows: list[SheetRow]) -> str:
    def escape(text: str) -> str:
        """Characters that pdfLaTeX would stop at are spelled out."""
        latin = text.replace("…", "...").encode("latin-1", "backslashreplace").decode("latin-1")
        return latin.translate(_LATEX)

    lines, numeric = _typeset(rows, escape, "${}$")
    head, *body = (" & ".join(line) + r" \\" for line in lines)
    begin = rf"\begin{{tabular}}{{{''.join('r' if right else 'l' for right in numeric)}}}"
    return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""])


FORMATS = {".csv": _csv, ".md": _markdown, ".tex": _latex}
