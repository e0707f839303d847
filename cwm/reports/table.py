"""Several reports as one ranked table."""

from collections.abc import Iterator

from rich.text import Text

from cwm.contract.values import cut
from cwm.reports.agreement import agreement_lines
from cwm.reports.finding_text import headline
from cwm.reports.model import Accuracy, Play, Report
from cwm.reports.terms_text import assumptions
from cwm.reports.text import inconclusive, plays, stop_of, strength
from cwm.reports.words import aligned, count, inert, one_line, percent

_VERDICTS = ("proved", "pass", "fail")


def ranked(reports: list[Report]) -> list[Report]:
    """Best first: by verdict, then by play cost, then by accuracy. What was not measured comes last."""

    def standing(report: Report) -> tuple[float, ...]:
        accuracies = (-check.accuracy if check else 1 for check in (report.search, report.gate))
        cost = max(report.play.likely_cost, 0) if report.play else 2
        return _VERDICTS.index(report.verdict), bool(report.findings), report.group or 0, cost, *accuracies

    return sorted(reports, key=lambda report: (standing(report), report.module.spec))


def render_table(reports: list[Report], *, verbose: bool = False) -> Text:
    game = reports[0].game
    rows = [["", "module", "gate", "search", "play cost" if game else "group", "engine", "first finding"]]
    rows += [row for report in ranked(reports) for row in _rows(report)]
    lines = [f"{count(len(reports), 'module')} {f'against {game.name}' if game else 'by themselves'}", ""]
    lines += aligned(rows)
    remarks = [f"{report.module.spec}: {line}" for report in ranked(reports) for line in _remarks(report)]
    lines += ["", *remarks] if remarks else []
    lines += _units(reports) if game else agreement_lines(reports)
    lines += (
        []
        if verbose
        else ["", "Add --verbose for each module's report, with its notes and what was not checked."]
    )
    text = Text("\n".join(map(one_line, lines)))
    text.highlight_regex(r"(?m)^(PROVED|PASS)\b", "bold green")
    text.highlight_regex(r"(?m)^FAIL\b", "bold red")
    return text


def _rows(report: Report) -> Iterator[list[str]]:
    """A module's row, and one more for each further cost."""
    costs = [line for play in reversed(plays(report)) for line in _costs(play)] or ["-"]
    findings = report.findings or [parting.finding for parting in report.partings]
    cells = [
        report.verdict.upper() + " (stopped)" * bool(report.stopped_by),
        report.module.spec,
        "odds only" if report.odds else _accuracy(report.gate),
        _accuracy(report.search) + " (cut)" * bool(report.search and report.settings.search_plies),
        costs[0] if report.game else str(report.group or "-"),
        report.engine.module or "-",
        cut(headline(findings[0]), 100) if findings else "",
    ]
    yield [inert(" ".join(cell.split("\n"))) for cell in cells]
    yield from (["", "", "", "", cost, "", ""] for cost in costs[1:])


def _costs(play: Play) -> Iterator[str]:
    def figure(cost: float, low: float | None, high: float | None) -> str:
        limits = "no interval" if low is None else f"{100 * play.confidence:g}%: {low:.3f} to {high:.3f}"
        return f"{cost:.3f} ({limits})"

    cost = "0 (by proof)" if play.by_proof else figure(play.cost, play.low, play.high)
    yield f"{cost} at {strength(play)}" + ", inconclusive" * bool(play.inconclusive)
    if play.chips:
        yield f"{figure(*play.chips)} in the game's own payoffs"


def _remarks(report: Report) -> list[str]:
    unsettled = inconclusive(report.play) if report.play else ()
    return [*assumptions(report.terms), *stop_of(report), *(f"Its cost is {line}" for line in unsettled)]


def _units(reports: list[Report]) -> Iterator[str]:
    if played := [play for report in reports for play in plays(report)]:
        yield ""
        yield "The play cost is the points lost in a game, where a win is 1, against the true rules."
    if any(play.chips and None in play.chips for play in played) and not reports[0].settings.payoff_range:
        yield "For an interval in payoffs, give --payoff-range LOW,HIGH."


def _accuracy(check: Accuracy | None) -> str:
    return percent(check.accuracy) if check else "-"
