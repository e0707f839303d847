"""A report as text for a terminal."""

import re
from collections.abc import Iterator
from itertools import groupby

from rich.text import Text

from cwm.reports.model import Accuracy, Finding, Gate, Hunt, Play, Report, Search

_COLOURS = {"proved": "bold green", "pass": "bold green", "fail": "bold red"}
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SHOWN_LINES, _SHOWN_ACTIONS = 3, 42


def inert(text: str) -> str:
    """Text that cannot steer a terminal: control characters other than the newline are spelled out."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def render(report: Report, saved_as: str | None = None, verdict: str | None = None) -> Text:
    verdict = verdict or report.verdict
    reference = report.game or report.trajectories
    against = f"against {reference.name}" if reference else "by itself"
    lines = [f"  {report.module.name} {against}", "", f"  {report.ground}", "", *_checks(report)]
    for finding in report.findings:
        lines += ["", *finding_lines(report, finding)]
    if report.findings and report.findings[0].frames:
        lines.append(
            f"  See it: cwm replay {saved_as}"
            if saved_as
            else "  To step through it, add --json FILE and run cwm replay FILE."
        )
    if remarks := list(_remarks(report)):
        lines += ["", *(f"  {remark}" for remark in remarks)]
    return Text.assemble((verdict.upper(), _COLOURS.get(verdict, "bold")), inert("\n".join(lines)))


def headline(finding: Finding) -> str:
    """What went wrong and when, in a line."""
    subject = "the module" if finding.function == "import" else finding.function
    message = (
        f"{finding.message} on import"
        if finding.function == "import" and finding.kind != "load"
        else finding.message
    )
    if finding.kind == "load" and finding.message.startswith("raises"):
        message += ", on import"
    if not finding.frames and not finding.actions:
        return f"{subject} {message}"
    when = f"after {count(len(finding.actions), 'move')}" if finding.actions else "at the start"
    if message.startswith("is wrong: "):
        return f"{subject} is wrong {when}: {message.removeprefix('is wrong: ')}"
    return f"{subject} {message}, {when}"


def finding_lines(report: Report, finding: Finding) -> Iterator[str]:
    yield f"  {headline(finding)}"
    if finding.deal is not None:
        yield f"    deal   {finding.deal}"
    if finding.actions:
        shown = [str(action) if isinstance(action, int) else repr(action) for action in finding.actions]
        if finding.imagined:
            shown.insert(finding.imagined.after, "(then, in a state that the planner imagined)")
        if len(shown) > _SHOWN_ACTIONS:
            shown[10:-6] = ["…"]
        yield f"    moves  {' '.join(shown)}"
    source = (report.module.source or "").split("\n")
    for line in finding.lines[:_SHOWN_LINES]:
        yield f"    {report.module.name}:{line}   {''.join(source[line - 1 : line]).strip()[:120]}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def percent(share: float) -> str:
    """A share, never rounded up to 100% or down to 0%."""
    digits = next((d for d in range(1, 9) if 0 < round(100 * share, d) < 100), 0)
    return f"{100 * share:.{digits + (1 < digits < 8 or share > 0.99) if digits else 0}f}%"


def spans(lines: list[int]) -> str:
    """Line numbers, with each run of them as a range."""
    runs = [[line for _, line in run] for _, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _checks(report: Report) -> Iterator[str]:
    rows: dict[str, Iterator[str] | None] = {
        "gate": report.gate
        and _gate(report.gate, compared=report.game is not None or report.gate.source != "random"),
        "search": report.search and _search(report.search, compared=report.game is not None),
        "play": report.play and _play(report.play),
        "hunt": report.hunt and _hunt(report.hunt),
    }
    for name, row in rows.items():
        if row or name in report.not_run:
            first, *rest = row or [f"not run: {report.not_run[name]}"]
            yield f"  {name:<8} {first}"
            yield from (f"{'':11}{line}" for line in rest)


def _score(accuracy: Accuracy) -> str:
    return f"{percent(accuracy.accuracy):<9} {accuracy.wrong:,} wrong of"


def _gate(gate: Gate, compared: bool) -> Iterator[str]:
    sort = "recorded" if gate.source == "trajectories" else "random"
    games = count(gate.games - gate.planner_games, f"{sort} game")
    if gate.planner_games:
        games += f" and {count(gate.planner_games, 'planner game')}"
    yield f"{_score(gate)} {count(gate.checked, 'transition')} in {games}"
    if gate.wrong_views:
        yield f"{gate.wrong_views:,} of them wrong only in an observation or an inference"
    if gate.bound is not None:
        goes = "shows a fault" if compared else "breaks the contract"
        proviso = ", if the module's author never saw these games" * (sort == "recorded")
        yield f"at 95%, the chance that a {sort} game {goes} is under {gate.bound:.2g}{proviso}"
    if gate.planner_bound is not None:
        empty = ", which is 1 or more and so says nothing" * (gate.planner_bound >= 1)
        yield f"for a planner's game the bound is {gate.planner_bound:.2g}{empty}"


def _search(search: Search, compared: bool) -> Iterator[str]:
    yield f"{_score(search)} {count(search.checked, 'position')}; wrong at least once in {search.wrong_games:,} of {count(search.games, 'game')}"
    if search.wrong:
        parts = (("trees", search.tree), ("rollouts", search.rollout))
        yield ", ".join(f"{part.wrong:,} of {part.checked:,} in {name}" for name, part in parts)
    if compared:
        yield f"μ = {search.mu:.2f} of self-play misleads a player ({search.mu_tree:.2f} in trees), so the cost is at most {search.mu_high:.2f}"


def _play(play: Play) -> Iterator[str]:
    yield f"costs {play.cost:.3f} a game  {_limits(play.low, play.high)}"
    forfeits = f", {play.forfeits:,} forfeited" if play.forfeits else ""
    against = "" if play.design == "pairs" else ", against the true game's own results"
    yield f"{count(play.games, 'game')}: {play.wins:,} won, {play.draws:,} drawn, {play.losses:,} lost{forfeits}{against}"
    if play.chips:
        yield f"in the game's own payoffs, {play.chips[0]:.3f}  {_limits(*play.chips[1:])}"
    if play.wilson and play.t:
        yield f"for comparison: Wilson {_limits(*play.wilson)}, t on pairs {_limits(*play.t)}"


def _limits(low: float, high: float) -> str:
    return f"[{low:.3f}, {high:.3f}]"


def _hunt(hunt: Hunt) -> Iterator[str]:
    wrong = f"{hunt.wrong:,} wrong" if hunt.wrong else "nothing wrong"
    if hunt.exhaustive:
        scope = "the" if hunt.wrong else "all"
        yield f"{wrong} in {scope} {count(hunt.states, 'reachable state')} and {count(hunt.transitions, 'transition')}"
    else:
        yield f"{wrong} in {count(sum(hunt.checked.values()), 'position')} of {count(hunt.games, 'game')}, random and steered"


def _remarks(report: Report) -> Iterator[str]:
    gate = report.gate
    if report.verdict == "fail" and gate and gate.miss_chance:
        chance, low, high = (f"{value:.2g}" if value >= 1e-6 else "under 1e-06" for value in gate.miss_chance)
        limits = "" if low == high else f"  [{low}, {high}]"
        yield f"The chance that a gate of {count(gate.games - gate.planner_games, 'game')} misses this: {chance}{limits}"
    elif report.verdict == "fail" and gate and gate.bound is not None:
        yield f"The gate missed this: it shows in under {gate.bound:.2g} of random games, so a gate of this size may well pass it again."
    if report.engine.module == "python":
        yield f"Interpreted: {report.engine.reason}"
    if report.lines and report.lines.never_run:
        yield f"Lines that no check ran: {spans(report.lines.never_run)}"
    if report.lines and report.lines.search_only:
        yield f"Lines that the planner ran and the gate did not: {spans(report.lines.search_only)}"
    if report.unconfined:
        yield f"This system lacks some confinement: {'; '.join(report.unconfined)}"
    yield from (f"Note: {note}" for note in report.notes)
