"""Numbers and users' text, as they are written in a report."""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import ROUND_CEILING, Context
from itertools import groupby

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
#: GitHub Actions obeys a line that starts with :: or holds ##[, and may overlook invisible characters in them.
_COMMAND = re.compile(r"(?m)^[^!-~\n]*:(?=[^ -~\n]*:)|#(?=[^ -~\n]*#[^ -~\n]*\[)")


def inert(text: str) -> str:
    """Text that cannot steer a terminal or a CI runner: what could, but for the newline, is spelled out."""
    text = _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)
    return _COMMAND.sub(lambda match: f"{match[0][:-1]}\\x{ord(match[0][-1]):x}", text)


def one_line(text: str) -> str:
    """The same, with newlines spelled out too, so that a module's message cannot pass for a line of ours."""
    return inert(text).replace("\n", "\\n")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def percent(share: float) -> str:
    """A share, never rounded up to 100% or down to 0%."""
    digits = next((d for d in range(1, 9) if 0 < round(100 * share, d) < 100), 0)
    return f"{100 * share:.{digits + (1 < digits < 8 or share > 0.99) if digits else 0}f}%"


def at_most(bound: float) -> str:
    """A bound to two digits, rounded up."""
    return f"{Context(prec=2, rounding=ROUND_CEILING).create_decimal(repr(bound)):f}"


def labelled(rows: Mapping[str, Iterable[str]], width: int) -> Iterator[str]:
    """Each row's lines, with its name beside the first."""
    for name, lines in rows.items():
        yield from (f"  {'' if index else name:<{width}} {line}" for index, line in enumerate(lines))


def aligned(rows: list[list[str]]) -> list[str]:
    """The lines of a table."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def spans(lines: list[int]) -> str:
    """Line numbers, with each run of them as a range."""
    runs = [[line for _, line in run] for _, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def duration(seconds: float) -> str:
    """A rough time."""
    units = ("day", 86_400), ("hour", 3600), ("minute", 60)
    unit, size = next(((unit, size) for unit, size in units if seconds >= 1.5 * size), ("second", 1))
    return count(max(round(seconds / size), 1), unit)
