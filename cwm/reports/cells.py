"""What the tables for people to read have in common."""

from collections.abc import Sequence
from itertools import count

Cell = str | int | float | None
SheetRow = dict[str, Cell]


def filled(rows: list[SheetRow]) -> dict[str, list[Cell]]:
    """The columns that are not empty, by name."""
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    return {name: cells for name, cells in columns.items() if any(cell is not None for cell in cells)}


def with_limits(name: str, figures: Sequence[float | None] | None) -> SheetRow:
    """The columns for an estimate and its interval."""
    return dict(zip((name, f"{name}_low", f"{name}_high"), figures or [None] * 3, strict=True))


def rounded(number: float) -> float:
    """To four digits, or as many more as keep a share that is just under 1 from showing as 1."""
    roundings = (float(f"{number:.{digits}g}") for digits in count(4))
    return next(each for each in roundings if not number < 1 == each)
