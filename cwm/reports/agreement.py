"""What the reports of modules that were held against each other add up to."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from cwm.reports.finding_text import finding_lines
from cwm.reports.model import Report, Subject


def with_partings(report: Report, batch: list[Report]) -> Report:
    """A report as if the first module that it parts from had been its game, so that partings are findings."""
    if report.findings or not report.partings:
        return report
    first = report.partings[0]
    parted = replace(
        report,
        ground=f"It parts from {first.other}. Nothing but the other modules says which is right.",
        game=next((each.module for each in batch if each.module.spec == first.other), Subject(first.other)),
        findings=[parting.finding for parting in report.partings if parting.other == first.other],
        partings=[],
    )
    if first.terms:
        parted.state_terms(first.terms)
    return parted


def summary(reports: list[Report]) -> str:
    """How many agree, in a sentence or two."""
    sizes = Counter(report.group for report in reports if report.group).most_common()
    if not sizes and any(report.stopped_by for report in reports):
        return "The check was stopped before the modules were held against each other."
    if not sizes:
        return "No module keeps the contract."
    (group, size), tied = sizes[0], [other for _, other in sizes[1:2]] == [sizes[0][1]]
    agree = f"{size} of {len(reports)} agree"
    if tied:
        agree = f"At most {agree}" if size > 1 else "No two agree"
        return f"{agree}. No group is the largest, so none is taken as right: the rules text may be unclear."
    if size == 1:
        return "Only one module keeps the contract, so none could be held against another."
    names = ", ".join(sorted(report.module.spec for report in reports if report.group == group))
    return f"{agree}: {names}." + " They are taken as right, though they may share a fault." * bool(sizes[1:])


def agreement_lines(reports: list[Report]) -> Iterator[str]:
    groups = {report.module.spec: report.group for report in reports}
    yield ""
    yield summary(reports)
    yield "With no game to compare them with, the rules themselves were not checked."
    for report in sorted(reports, key=lambda report: (report.group or 0, report.module.spec)):
        yield from (
            f"{report.module.spec}: {note}"
            for note in report.notes
            if note.startswith("It could not be compared")
        )
        for other, partings in groupby(report.partings, lambda parting: parting.other):
            first, second = sorted(group or 0 for group in (groups.get(other), report.group))
            yield ""
            yield f"Groups {first} and {second} part here. If {other} is right, then in {report.module.spec}:"
            for parting in partings:
                yield from finding_lines(report, parting.finding)
