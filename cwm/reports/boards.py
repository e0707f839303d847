"""Two drawings of a position, with what differs between them marked."""

import re
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from rich.text import Text

from cwm.contract.finding import Frame
from cwm.reports.words import inert

_TOKEN = re.compile(r"-?\w+|\s+|\S")
_MOST_CHARACTERS = 4000
_GAP = 6


class Piece(NamedTuple):
    text: str
    differs: bool


def marked(frame: Frame, *, comparable: bool) -> tuple[list[Piece], list[Piece]]:
    """The module's drawing and the game's, fit to show. A side that has none is empty.

    Drawings are comparable only in the same layout.
    """
    mine, true = (_tokens(drawing or "") for drawing in (frame.module, frame.game))
    if not (comparable and mine and true):
        alike = [(index, index) for index in range(max(len(mine), len(true)))]
    elif len(mine) == len(true):  # cell by cell, since a diff would slide along the rows of a grid
        pairs = enumerate(zip(mine, true, strict=True))
        alike = [(index, index) for index, (one, other) in pairs if one == other]
    else:
        blocks = SequenceMatcher(None, mine, true).get_matching_blocks()
        alike = [(one + step, other + step) for one, other, size in blocks for step in range(size)]
    return _pieces(mine, {index for index, _ in alike}), _pieces(true, {index for _, index in alike})


def side_by_side(frame: Frame, width: int, *, comparable: bool) -> list[Text]:
    """The module's board beside the game's, or above it if they do not fit. Carets point to what differs."""
    mine, true = marked(frame, comparable=comparable)
    left = _column("module", mine, "bold red")
    right = _column("game", true, "bold green") if frame.game is not None else []
    span = max(row.cell_len for row, _ in left) + _GAP
    if right and span + max(row.cell_len for row, _ in right) > width:
        left, right = left + right, []
    lines = []
    for sides in zip_longest(left, right, fillvalue=(Text(), Text())):
        rows, carets = zip(*sides, strict=True)
        for one, other in [rows, carets] if any(caret.plain.strip() for caret in carets) else [rows]:
            lines.append(Text.assemble(one, " " * (span - one.cell_len), other))
            lines[-1].rstrip()
    return lines


def _column(name: str, pieces: list[Piece], style: str) -> list[tuple[Text, Text]]:
    """Each row of a drawing, with the row of carets that goes under it."""
    board, carets = Text.assemble((name, "dim"), "\n"), Text("\n")
    for text, differs in pieces or [Piece("(no state)", False)]:
        board.append(text, style if differs else None)
        carets.append(re.sub(".", "^" if differs else " ", text), style if differs else None)
    return list(zip(board.split(allow_blank=True), carets.split(allow_blank=True), strict=True))


def _tokens(drawing: str) -> list[str]:
    return _TOKEN.findall(inert(drawing[:_MOST_CHARACTERS]) + "…" * (len(drawing) > _MOST_CHARACTERS))


def _pieces(tokens: list[str], alike: set[int]) -> list[Piece]:
    return [Piece(token, index not in alike and not token.isspace()) for index, token in enumerate(tokens)]
