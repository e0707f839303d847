"""What the tables for people to read have in common."""

from itertools import count

Cell = str | int | float | None
SheetRow = dict[str, Cell]


def filled(rows: list[SheetRow]) -> dict[str, list[Cell]]:
    """The columns that are not empty, by name."""
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    return {name: cells for name, cells in columns.items() if any(cell is not None for cell in cells)}


def rounded(number: float) -> float:
    """To four digits, or as many more as keep a share that is just under 1 from showing as 1."""
    roundings = (float(f"{number:.{digits}g}") for digits in count(4))
    return next(each for each in roundings if not number < 1 == each)
