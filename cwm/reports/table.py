"""Several reports as one ranked table."""

from collections.abc import Iterator

from rich.text import Text

from cwm.reports.model import Accuracy, Report
from cwm.reports.text import count, finding_lines, headline, inert, percent

_VERDICTS = ("proved", "pass", "fail")


def ranked(reports: list[Report]) -> list[Report]:
    """Best first: by verdict, then by play cost, then by accuracy. What was not measured comes last."""

    def standing(report: Report) -> tuple[float, ...]:
        accuracies = (-check.accuracy if check else 1 for check in (report.search, report.gate))
        cost = max(report.play.cost, 0) if report.play else 2
        return _VERDICTS.index(report.verdict), bool(report.findings), cost, *accuracies

    return sorted(reports, key=standing)


def render_table(reports: list[Report]) -> Text:
    game = reports[0].game
    rows = [["", "module", "gate", "search", "play cost" if game else "group", "engine", "first finding"]]
    rows += [_row(report) for report in ranked(reports)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [f"{count(len(reports), 'module')} {f'against {game.name}' if game else 'by themselves'}", ""]
    lines += ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    text = Text(inert("\n".join(lines if game else [*lines, *_groups(reports)])))
    text.highlight_regex(r"(?m)^(PROVED|PASS)\b", "bold green")
    text.highlight_regex(r"(?m)^FAIL\b", "bold red")
    return text


def _row(report: Report) -> list[str]:
    play = report.play
    cost = f"{play.cost:.3f} [{play.low:.3f}, {play.high:.3f}]" if play else "-"
    cells = [
        report.verdict.upper(),
        report.module.name,
        _accuracy(report.gate),
        _accuracy(report.search),
        cost if report.game else str(report.group or "-"),
        report.engine.module or "-",
        headline(report.findings[0])[:100] if report.findings else "",
    ]
    return [inert(" ".join(cell.split("\n"))) for cell in cells]


def _accuracy(check: Accuracy | None) -> str:
    return percent(check.accuracy) if check else "-"


def _groups(reports: list[Report]) -> Iterator[str]:
    groups = {report.module.name: report.group for report in reports if report.group}
    yield ""
    yield "With no game to compare them with, the rules themselves were not checked."
    if len(set(groups.values())) == 1 and len(groups) > 1:
        yield "The modules that keep the contract all behave alike."
    elif len(groups) > 1:
        yield "At most one group is right. Where they part, the rules text may be unclear."
    for report in reports:
        for other, finding in ((parting.other, parting.finding) for parting in report.partings):
            yield ""
            yield f"Groups {groups[other]} and {report.group} part here, if {other} is taken as right:"
            yield from finding_lines(report, finding)
            if finding.frames and (board := finding.frames[-1].game):
                yield from (f"    {line}" for line in board.split("\n"))
