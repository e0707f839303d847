"""Several reports as one ranked table."""

from collections.abc import Iterator

from rich.text import Text

from cwm.reports.agreement import agreement_lines
from cwm.reports.finding_text import headline
from cwm.reports.model import Accuracy, Report
from cwm.reports.text import inconclusive, plays, strength
from cwm.reports.words import count, inert, one_line, percent

_VERDICTS = ("proved", "pass", "fail")


def ranked(reports: list[Report]) -> list[Report]:
    """Best first: by verdict, then by play cost, then by accuracy. What was not measured comes last."""

    def standing(report: Report) -> tuple[float, ...]:
        accuracies = (-check.accuracy if check else 1 for check in (report.search, report.gate))
        cost = max(report.play.cost, 0) if report.play else 2
        return _VERDICTS.index(report.verdict), bool(report.findings), report.group or 0, cost, *accuracies

    return sorted(reports, key=lambda report: (standing(report), report.module.spec))


def render_table(reports: list[Report]) -> Text:
    game = reports[0].game
    rows = [["", "module", "gate", "search", "play cost" if game else "group", "engine", "first finding"]]
    rows += [row for report in ranked(reports) for row in _rows(report)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [f"{count(len(reports), 'module')} {f'against {game.name}' if game else 'by themselves'}", ""]
    lines += ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    lines += _caveats(reports) if game else agreement_lines(reports)
    text = Text("\n".join(map(one_line, lines)))
    text.highlight_regex(r"(?m)^(PROVED|PASS)\b", "bold green")
    text.highlight_regex(r"(?m)^FAIL\b", "bold red")
    return text


def _rows(report: Report) -> Iterator[list[str]]:
    """A module's row, and one more for each weaker planner."""
    costs = [
        f"{play.cost:.3f} ({100 * play.confidence:g}%: {play.low:.3f} to {play.high:.3f}) at {strength(play)}"
        + ", inconclusive" * bool(play.inconclusive)
        for play in reversed(plays(report))
    ] or ["-"]
    findings = report.findings or [parting.finding for parting in report.partings]
    cells = [
        report.verdict.upper(),
        report.module.spec,
        _accuracy(report.gate),
        _accuracy(report.search) + " (cut)" * bool(report.search and report.settings.search_plies),
        costs[0] if report.game else str(report.group or "-"),
        report.engine.module or "-",
        headline(findings[0])[:100] if findings else "",
    ]
    yield [inert(" ".join(cell.split("\n"))) for cell in cells]
    yield from (["", "", "", "", cost, "", ""] for cost in costs[1:])


def _caveats(reports: list[Report]) -> Iterator[str]:
    if played := [(report.module.spec, report.play) for report in reports if report.play]:
        yield ""
        yield "The play cost is the points lost in a game, where a win is 1, against the true rules."
        yield from (f"{name} is {line}" for name, play in played for line in inconclusive(play))


def _accuracy(check: Accuracy | None) -> str:
    return percent(check.accuracy) if check else "-"
