"""An experiment's figures beside the paper's, as values and as tables."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple
from rich import box
from rich.table import Table
from rich.text import Text

from cwm.analysis import Interval
from cwm.experiments.text import figure

Figure = Interval | float


class Row(Struct, frozen=True):
    """One figure of ours, and the paper's where it has one. Limits are None where a figure has none."""

    quantity: str
    #: The game, or the value of the parameter that the experiment varies.
    case: str
    ours: float
    low: float | None
    high: float | None
    paper: float | None
    paper_low: float | None
    paper_high: float | None
    #: What ours was computed from.
    basis: str

    @classmethod
    def of(
        cls, quantity: str, case: object, ours: Figure, paper: Figure | None = None, basis: str = "exact"
    ) -> "Row":
        def parts(value: Figure | None) -> tuple[Any, Any, Any]:
            return astuple(value) if isinstance(value, Interval) else (value, None, None)

        return cls(quantity, str(case), *parts(ours), *parts(paper), basis)


class Panel(NamedTuple):
    """Some of an experiment's quantities, drawn over its cases."""

    title: str
    quantities: Sequence[str]
    log: bool = False


class Result(Struct, kw_only=True):
    """Its JSON form has these fields."""

    format: int = 1
    name: str
    title: str
    #: What a row's case is.
    case: str
    quick: bool
    seed: int
    rows: list[Row]


def as_table(result: Result) -> Table:
    table = Table(box=box.SIMPLE_HEAD, collapse_padding=True)
    for heading in ("", result.case, "ours", "paper", "basis"):
        table.add_column(heading, overflow="fold")
    for index, row in enumerate(result.rows):
        repeated = index and result.rows[index - 1].quantity == row.quantity
        ours, paper = _cell(row.ours, row.low, row.high), _cell(row.paper, row.paper_low, row.paper_high)
        table.add_row(*map(Text, ("" if repeated else row.quantity, row.case, ours, paper, row.basis)))
    return table


def _cell(value: float | None, low: float | None, high: float | None) -> str:
    if value is None:
        return ""
    if low is None or high is None:
        return figure(value, 5)
    return f"{figure(value)} [{figure(low)}, {figure(high)}]"
