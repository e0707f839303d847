"""Two drawings of a position, with what differs between them marked."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from cwm.reports.finding import Frame
from cwm.reports.words import inert

_TOKEN = re.compile(r"-?\w+|\s+|\S")
_MOST_CHARACTERS = 4000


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


def _tokens(drawing: str) -> list[str]:
    return _TOKEN.findall(inert(drawing[:_MOST_CHARACTERS]) + "…" * (len(drawing) > _MOST_CHARACTERS))


def _pieces(tokens: list[str], alike: set[int]) -> list[Piece]:
    return [Piece(token, index not in alike and not token.isspace()) for index, token in enumerate(tokens)]
