"""Boards of rows and columns: their straight lines, and their pictures."""

from collections.abc import Sequence


def straight_lines(rows: int, columns: int, length: int) -> list[tuple[int, ...]]:
    """The cells of every run of `length` along a row, a column or a diagonal."""
    return [
        tuple((row + down * step) * columns + column + right * step for step in range(length))
        for row in range(rows)
        for column in range(columns)
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
        if row + down * (length - 1) < rows and 0 <= column + right * (length - 1) < columns
    ]


def draw_row(cells: Sequence[int], symbols: str) -> str:
    """Each cell as `symbols[cell]`, or as itself where it has no symbol."""
    return " ".join(
        symbols[cell] if isinstance(cell, int) and 0 <= cell < len(symbols) else repr(cell) for cell in cells
    )


def draw_grid(cells: Sequence[int], columns: int, symbols: str) -> str:
    """The rows, from the top."""
    return "\n".join(draw_row(cells[at : at + columns], symbols) for at in range(0, len(cells), columns))
