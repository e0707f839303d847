"""Reports as one HTML file, which needs no network and runs no script."""

from typing import NamedTuple

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.ticker import MaxNLocator

from cwm.reports import agreement, terms_text, text, words
from cwm.reports.boards import marked
from cwm.reports.finding_text import cause_of, effect, headline
from cwm.reports.model import Report
from cwm.reports.plots import plots
from cwm.reports.replay import answer
from cwm.reports.table import ranked

#: In a batch of more than this, each module gets no plots, only its last boards, and only its marked lines.
_MOST_IN_FULL = 6
_MOST_LINES = 2000
_SUSPECTS = 5


class Line(NamedTuple):
    """A line of source. `rank` is its best place among the suspects of any finding."""

    number: int
    text: str
    rank: int | None
    never_run: bool
    search_only: bool


def page(reports: list[Report]) -> str:
    """The page for one report, or for a batch. No module is run."""
    templates = Environment(
        loader=PackageLoader("cwm.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_visible,
    )
    phrases = words.at_most, words.count, words.percent, headline, cause_of, effect
    templates.filters.update({each.__name__: each for each in phrases}, answer=answer, commas="{:,}".format)
    templates.globals.update(
        agreement=agreement,
        marked=marked,
        plots=plots,
        terms_text=terms_text,
        text=text,
        listing=_listing,
        fields=msgspec.structs.asdict,
    )
    return templates.get_template("page.html").render(
        reports=ranked(reports), in_full=len(reports) <= _MOST_IN_FULL, ticks=_cost_ticks(reports)
    )


def framed(report: Report) -> str:
    """The page inside another, such as a notebook, whose styles and links stay apart from its own."""
    inner = page([report]).replace("<head>", '<head><base href="about:srcdoc">', 1)
    style = "width: 100%; height: 40rem; border: 0; resize: vertical"
    return str(
        Markup('<iframe sandbox title="cwm report" style="{}" srcdoc="{}"></iframe>').format(style, inner)
    )


def _visible(value: object) -> object:
    """Control characters are spelled out: they could reorder the text around them, or not encode."""
    return value if isinstance(value, Markup) else words.inert(str(value).expandtabs(4))


def _listing(report: Report, in_full: bool) -> list[Line]:
    """The source, or where that would be too much, the lines around the suspects."""
    ranks: dict[int, int] = {}
    for finding in report.findings:
        for rank, line in enumerate(finding.lines[:_SUSPECTS], 1):
            ranks[line] = min(rank, ranks.get(line, rank))
    never_run = set(report.lines.never_run if report.lines else ())
    search_only = set(report.lines.search_only if report.lines else ())
    files = [(report.module.source, 1), *((file.source, file.first_line) for file in report.module.imports)]
    near = {line + offset for line in ranks for offset in range(-2, 3)}
    return [
        Line(number, code, ranks.get(number), number in never_run, number in search_only)
        for source, first in files
        for number, code in enumerate(source.rstrip("\n").split("\n") if source else [], first)
        if number in near or (in_full and number <= _MOST_LINES)
    ]


def _cost_ticks(reports: list[Report]) -> list[float]:
    """The axis of the forest plot: round numbers that span 0 and every interval. Empty if nothing was played."""
    limits = [limit for report in reports if report.play for limit in (report.play.low, report.play.high)]
    if not limits:
        return []
    ticks = MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]).tick_values(min(*limits, 0), max(*limits, 0.01))
    return [round(float(tick), 9) + 0.0 for tick in ticks]
