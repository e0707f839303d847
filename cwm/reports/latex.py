"""A table as LaTeX that needs no package, and is no wider than the text of a plain article."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from textwrap import wrap
from typing import NamedTuple

from cwm.reports.cells import Cell, SheetRow, filled, rounded
from cwm.reports.words import one_line

#: The comment that opens the file, before the names of the columns.
PREFACE = "% A table written by cwm, from the columns "
#: In characters: the width of the page, of the gap between columns, and the least at which text is wrapped.
_PAGE, _GAP, _WRAPPED = 78, 2, 18
_MOST_DECIMALS = 6

_NAMED = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "<": "less", ">": "greater", "|": "bar"}
_NAMED |= {"'": "quotesingle", "`": "asciigrave", "…": "ellipsis", "–": "endash", "—": "emdash"}
_ESCAPES = str.maketrans(
    {symbol: rf"\text{name}{{}}" for symbol, name in _NAMED.items()}
    | {symbol: "\\" + symbol for symbol in "&%$#_{}"}
    | {symbol: "{" + symbol + "}" for symbol in "[*"}  # these would join the line break before them
    | {'"': r"\texttt{\char34}", "μ": r"$\mu$", "δ": r"$\delta$", "−": "$-$"}
)
#: What pdfLaTeX's default fonts lack.
_UNPRINTABLE = re.compile("[^ -\xff…–—μδ−]|[«»ÐÞðþ\xad]")


class _Text(NamedTuple):
    """Some LaTeX, and about how many characters wide it is."""

    source: str = ""
    width: int = 0


class _Column(NamedTuple):
    name: str
    cells: list[Cell]
    #: Where its figures have intervals, their ends.
    limits: list[tuple[Cell, Cell]] | None = None

    @property
    def heading(self) -> str:
        return self.name.replace("_", " ")

    @property
    def is_text(self) -> bool:
        return any(isinstance(cell, str) for cell in self.cells)

    @property
    def varies(self) -> bool:
        return len(set(self.cells)) > 1 or len(set(self.limits or ())) > 1


class _Typeset(NamedTuple):
    """A column, ready to print. One with intervals takes two of LaTeX's, so that the figures line up."""

    alignment: str
    lines: list[str]
    width: int


def latex(rows: list[SheetRow]) -> str:
    """What all rows share is said once, below them. Columns that do not fit go on in a second panel."""
    columns = _columns(rows)
    if varying := [column for column in columns if column.varies]:
        parts = [*_panels(varying), *_note([column for column in columns if not column.varies])]
    else:
        parts = [_listing(columns)]
    return (
        f"{PREFACE}{','.join(rows[0])}\n"
        "\\begingroup\\footnotesize\\setlength{\\tabcolsep}{4pt}\\renewcommand{\\arraystretch}{1.15}%\n"
        "\\begin{tabular}{@{}l@{}}\n"
        + " \\\\ \\noalign{\\medskip}\n".join(parts)
        + "\n\\end{tabular}\\endgroup\n"
    )


def _columns(rows: list[SheetRow]) -> list[_Column]:
    """A column named `low`, or ending so, and the one after it are the interval of the one before."""
    columns, cells = list[_Column](), filled(rows)
    for name in cells:
        if name.endswith("low"):
            limits = list(zip(cells[name], cells[name.removesuffix("low") + "high"], strict=True))
            if any(low != high for low, high in limits):
                columns[-1] = columns[-1]._replace(limits=limits)
        elif not name.endswith("high"):
            columns.append(_Column(name, cells[name]))
    return columns


def _panels(columns: list[_Column]) -> Iterator[str]:
    """Each begins with the columns that tell the rows apart."""
    keys = _keys(columns)
    # Of several, the first is a title above each group of rows, which leaves more room.
    titles = _titles(keys[0]) if keys[1:] and keys[0].is_text else {}
    lead = [_typeset(column, _WRAPPED) for column in keys[bool(titles) :]]
    room = _PAGE - sum(each.width for each in lead)
    panels: list[list[_Typeset]] = [[]]
    for column in (column for column in columns if column not in keys):
        typeset = _typeset(column, max(room - _GAP, _WRAPPED))
        if panels[-1] and sum(each.width for each in panels[-1]) + typeset.width > room:
            panels.append([])
        panels[-1].append(typeset)
    for panel in ([*lead, *others] for others in panels):
        head, *body = map(" & ".join, zip(*(each.lines for each in panel), strict=True))
        alignment = "".join(each.alignment for each in panel)
        span = len(re.findall("[lr]", alignment))
        for row in sorted(titles, reverse=True):
            body.insert(row, rf"\multicolumn{{{span}}}{{l}}{{\itshape {titles[row]}}}")
        yield _tabular(alignment, [head], body)


def _titles(column: _Column) -> dict[int, str]:
    """By row, each value that differs from the one above it."""
    cells = _cells(column)
    changes = (row for row, cell in enumerate(cells) if not row or cell != cells[row - 1])
    return {row: _boxed(cells[row], _PAGE - 2 * _GAP).source for row in changes}


def _keys(columns: list[_Column]) -> list[_Column]:
    """The first column, and each later name or count that tells more rows apart."""

    def distinct(chosen: list[_Column]) -> int:
        return len(set(zip(*(column.cells for column in chosen), strict=True)))

    keys = columns[:1]
    for column in columns[1:]:
        if not any(isinstance(cell, float) for cell in column.cells) and distinct([*keys, column]) > distinct(
            keys
        ):
            keys.append(column)
    return keys


def _listing(columns: list[_Column]) -> str:
    """A single row reads better down the page."""
    room = _PAGE - max(len(column.heading) for column in columns) - 2 * _GAP
    return _tabular("ll", [f"{column.heading} & {_boxed(_first(column), room).source}" for column in columns])


def _note(columns: list[_Column]) -> Iterator[str]:
    if shared := "; ".join(f"{column.heading}:~{_first(column).source}" for column in columns):
        width = sum(len(column.heading) + _first(column).width + 4 for column in columns)
        yield _boxed(_Text(shared, width), _PAGE - _GAP).source


def _tabular(alignment: str, *sections: list[str]) -> str:
    ruled = "".join("".join(f"{line} \\\\\n" for line in lines) + "\\hline\n" for lines in sections)
    return f"\\begin{{tabular}}{{{alignment}}}\n\\hline\n{ruled}\\end{{tabular}}"


def _typeset(column: _Column, most: int) -> _Typeset:
    cells, intervals = [_boxed(cell, most) for cell in _cells(column)], _intervals(column)
    width = max(cell.width for cell in cells) + max((each.width + 1 for each in intervals), default=0)
    words = wrap(column.heading, max(width, 9), break_long_words=False)
    heading = (
        words[0] if len(words) == 1 else r"\begin{tabular}[b]{@{}r@{}}" + r"\\".join(words) + r"\end{tabular}"
    )
    width = max(width, *map(len, words)) + _GAP
    if not intervals:
        return _Typeset("l" if column.is_text else "r", [heading, *(cell.source for cell in cells)], width)
    lines = [f"{cell.source} & {interval.source}" for cell, interval in zip(cells, intervals, strict=True)]
    return _Typeset(r"r@{\ }l", [rf"\multicolumn{{2}}{{c}}{{{heading}}}", *lines], width)


def _first(column: _Column) -> _Text:
    parts = [texts[0] for texts in (_cells(column), _intervals(column)) if texts]
    return _Text("~".join(part.source for part in parts), sum(part.width for part in parts))


def _cells(column: _Column) -> list[_Text]:
    decimals = _decimals(column)
    return [_escaped(cell) if isinstance(cell, str) else _number(cell, decimals) for cell in column.cells]


def _intervals(column: _Column) -> list[_Text]:
    def interval(low: Cell, high: Cell) -> _Text:
        if isinstance(low, str) or isinstance(high, str) or low == high:
            return _Text()
        ends = _number(low, decimals), _number(high, decimals)
        return _Text(f"[{ends[0].source},~{ends[1].source}]", ends[0].width + ends[1].width + 2)

    decimals = _decimals(column)
    return [interval(low, high) for low, high in column.limits or ()]


def _decimals(column: _Column) -> int | None:
    """Enough for four digits of a column's large figures, and two of the rest. None where that is too many."""
    cells = [*column.cells, *(end for ends in column.limits or () for end in ends)]
    figures = [each for each in cells if isinstance(each, float)]
    largest = max(map(abs, figures), default=0)
    kept = (rounded(each) if abs(each) >= min(largest / 2, 0.9) else float(f"{each:.2g}") for each in figures)
    most = max((len(f"{Decimal(repr(each)).normalize():f}".partition(".")[2]) for each in kept), default=0)
    return most if most <= _MOST_DECIMALS else None


def _number(number: float | None, decimals: int | None) -> _Text:
    if number is None:
        return _Text()
    if isinstance(number, float) and not math.isfinite(number):
        return _Text({math.inf: r"$\infty$", -math.inf: r"$-\infty$"}.get(number, "--"), 2)
    if abs(number) >= 1e10 or (decimals is None and 0 < abs(number) < 1e-3):
        digits, _, power = f"{Decimal(number):.2e}".partition("e")
        return _Text(rf"${digits}\times10^{{{int(power)}}}$", len(digits) + len(power) + 4)
    if isinstance(number, int):
        text = f"{number:,}"
    else:
        text = f"{rounded(number):,.12g}" if decimals is None else f"{number:z,.{decimals}f}"
    return _Text(text.replace("-", "$-$"), len(text) + (number < 0))


def _escaped(text: str) -> _Text:
    """What no font would show is spelled out, and no two characters are joined into a dash or a quote."""
    text = _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], one_line(text))
    # A long path may break after a slash or the like, and any other long word where it must.
    pieces = (
        re.findall(r".+?(?:[/_=](?=\S)|(?<=[^\s/_=]{12})(?=\S{3})|$)", text)
        if len(text) > _WRAPPED
        else [text]
    )
    source = r"\allowbreak{}".join(piece.translate(_ESCAPES) for piece in pieces)
    return _Text(re.sub(r"([-,])(?=\1)", r"\1{}", source), len(text))


def _boxed(text: _Text, most: int) -> _Text:
    """Wrapped, if it is too wide."""
    if text.width <= most:
        return text
    return _Text(rf"\parbox[t]{{{most / 2:g}em}}{{\raggedright\strut {text.source}\strut}}", most)
